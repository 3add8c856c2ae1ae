// SPDX-License-Identifier: MIT
/* AAPCS64, as Linux has it. */
#include <glib.h>

#include "debuginfo/signature/abi.h"

#define WORD	     UINT64_C(8)
#define NR_REGISTERS 8
#define MAX_MEMBERS  4
#define V0	     64

/* How many floats or short vectors of one kind make up all of it; or 0. */
static unsigned int homogeneous_members(const struct shape *shape)
{
	const struct leaf *first = &shape->leaves[0];
	unsigned int seen = 0;

	if (shape->is_pinned || !shape->nr_leaves || first->size > FETCH_VECTOR_SIZE ||
	    shape->size > MAX_MEMBERS * first->size)
		return 0;
	if (first->type->kind != TYPE_FLOAT &&
	    (first->type->kind != TYPE_VECTOR || first->size < WORD))
		return 0;
	for (size_t i = 0; i < shape->nr_leaves; i++) {
		const struct leaf *leaf = &shape->leaves[i];

		if (leaf->type->kind != first->type->kind || leaf->size != first->size)
			return 0;
		seen |= 1U << leaf->offset / leaf->size;
	}
	return __builtin_popcount(seen) * first->size == shape->size ? shape->size / first->size :
								       0;
}

static bool goes_by_address(const struct shape *shape)
{
	return shape->is_pinned || (shape->size > 2 * WORD && !homogeneous_members(shape));
}

static void place_in_vectors(struct abi_call *call, const struct shape *shape, unsigned int nr,
			     struct place *place)
{
	uint64_t step = shape->size / nr;

	if (call->nr_vectors + nr > NR_REGISTERS) {
		call->nr_vectors = NR_REGISTERS;
		abi_place_on_stack(call, shape->size, MIN(shape->natural_alignment, 2 * WORD),
				   place);
		return;
	}
	for (uint64_t at = 0; at < shape->size; at += step)
		place_add_register(place, FETCH_VECTOR, call->nr_vectors++, at, step);
}

static void place_in_general(struct abi_call *call, uint64_t size, uint64_t alignment,
			     struct place *place)
{
	if (alignment > WORD)
		call->nr_general += call->nr_general % 2;
	if (call->nr_general * WORD + size > NR_REGISTERS * WORD) {
		call->nr_general = NR_REGISTERS;
		abi_place_on_stack(call, size, alignment, place);
		return;
	}
	place->kind = PLACE_PIECES;
	for (uint64_t at = 0; at < size; at += WORD)
		place_add_register(place, FETCH_GENERAL, call->nr_general++, at, size - at);
}

static void place_argument(struct abi_call *call, const struct shape *shape, struct place *place)
{
	unsigned int nr = homogeneous_members(shape);

	if (nr) {
		place_in_vectors(call, shape, nr, place);
	} else if (goes_by_address(shape)) {
		place_in_general(call, WORD, WORD, place);
		place->kind = PLACE_INDIRECT;
	} else {
		place_in_general(call, shape->size, shape->natural_alignment, place);
	}
}

/* The address of a result in memory comes in x8, which the function need not keep. */
static void place_result(struct abi_call *call, const struct shape *shape, struct place *place)
{
	if (!goes_by_address(shape))
		place_argument(&(struct abi_call){}, shape, place);
}

const struct abi abi_arm64 = {
	.place_result = place_result,
	.place_argument = place_argument,
	.general_arguments = (1 << NR_REGISTERS) - 1,
	.first_vector = V0,
};
