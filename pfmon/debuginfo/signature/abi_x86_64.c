// SPDX-License-Identifier: MIT
/* The System V ABI for x86-64, whose terms these are. */
#include <glib.h>

#include "debuginfo/signature/abi.h"

#define EIGHTBYTE UINT64_C(8)

enum {
	RAX = 0,
	RDX = 1,
	RCX = 2,
	RSI = 4,
	RDI = 5,
	R8 = 8,
	R9 = 9,
	XMM0 = 17
};

/* When two meet in an eightbyte, the later wins, but for X87. */
enum abi_class {
	NO_CLASS,
	SSEUP,
	SSE,
	X87,
	INTEGER,
	MEMORY
};

struct classes {
	enum abi_class of[SHAPE_MAX_SIZE / EIGHTBYTE];
	size_t nr;
};

static const uint8_t for_arguments[] = { RDI, RSI, RDX, RCX, R8, R9 };
static const uint8_t for_results[] = { RAX, RDX };

static enum abi_class merge(enum abi_class a, enum abi_class b)
{
	if (MAX(a, b) == X87 && a != b && MIN(a, b) != NO_CLASS)
		return MEMORY;
	return MAX(a, b);
}

static enum abi_class class_of(const struct leaf *leaf, bool is_first)
{
	if (!leaf->is_bit_field && leaf->offset % MIN(leaf->size, EIGHTBYTE))
		return MEMORY;
	if (type_is_long_double(leaf->type))
		return X87;
	if (leaf->type->kind == TYPE_FLOAT || leaf->type->kind == TYPE_VECTOR)
		return is_first ? SSE : SSEUP;
	return INTEGER;
}

static size_t count(const struct classes *classes, enum abi_class wanted)
{
	size_t nr = 0;

	for (size_t i = 0; i < classes->nr; i++)
		nr += classes->of[i] == wanted;
	return nr;
}

/* False for the class MEMORY. */
static bool classify(const struct shape *shape, struct classes *classes)
{
	if (shape->size > SHAPE_MAX_SIZE)
		return false;
	*classes = (struct classes){ .nr = (shape->size + EIGHTBYTE - 1) / EIGHTBYTE };
	for (size_t i = 0; i < shape->nr_leaves; i++) {
		const struct leaf *leaf = &shape->leaves[i];
		size_t first = leaf->offset / EIGHTBYTE;

		for (size_t j = first; j * EIGHTBYTE < leaf->offset + leaf->size; j++)
			classes->of[j] = merge(classes->of[j], class_of(leaf, j == first));
	}
	if (classes->nr > 2)
		return classes->of[0] == SSE && count(classes, SSEUP) == classes->nr - 1;
	if (classes->of[1] == SSEUP && classes->of[0] != SSE)
		classes->of[1] = SSE;
	return !count(classes, MEMORY) && count(classes, X87) != 1;
}

static void place_in_registers(struct abi_call *call, const uint8_t *general,
			       const struct shape *shape, const struct classes *classes,
			       struct place *place)
{
	place->kind = PLACE_PIECES;
	for (size_t i = 0; i < classes->nr; i++) {
		uint64_t at = i * EIGHTBYTE, left = shape->size - at;

		if (classes->of[i] == INTEGER)
			place_add_register(place, FETCH_GENERAL, general[call->nr_general++], at,
					   left);
		else if (classes->of[i] == SSE)
			place_add_register(place, FETCH_VECTOR, call->nr_vectors++, at,
					   count(classes, SSEUP) ? left : MIN(left, EIGHTBYTE));
	}
}

static bool is_complex_long_double(const struct shape *shape)
{
	return shape->is_complex && shape->nr_leaves && type_is_long_double(shape->leaves[0].type);
}

static void place_result(struct abi_call *call, const struct shape *shape, struct place *place)
{
	struct classes classes;

	if (is_complex_long_double(shape)) {
		place_add_register(place, FETCH_X87, 0, 0, shape->size / 2);
		place_add_register(place, FETCH_X87, 1, shape->size / 2, shape->size / 2);
	} else if (shape->is_pinned || !classify(shape, &classes)) {
		call->nr_general++;
		place_add_register(place, FETCH_GENERAL, RAX, 0, EIGHTBYTE);
		place->kind = PLACE_INDIRECT;
	} else if (count(&classes, X87)) {
		place_add_register(place, FETCH_X87, 0, 0, shape->size);
	} else {
		place_in_registers(&(struct abi_call){}, for_results, shape, &classes, place);
	}
}

static void place_address(struct abi_call *call, struct place *place)
{
	if (call->nr_general < G_N_ELEMENTS(for_arguments))
		place_add_register(place, FETCH_GENERAL, for_arguments[call->nr_general++], 0,
				   EIGHTBYTE);
	else
		abi_place_on_stack(call, EIGHTBYTE, EIGHTBYTE, place);
	place->kind = PLACE_INDIRECT;
}

static void place_argument(struct abi_call *call, const struct shape *shape, struct place *place)
{
	struct classes classes;

	if (shape->is_pinned)
		place_address(call, place);
	else if (classify(shape, &classes) && !count(&classes, X87) &&
		 call->nr_general + count(&classes, INTEGER) <= G_N_ELEMENTS(for_arguments) &&
		 call->nr_vectors + count(&classes, SSE) <= FETCH_NR_VECTORS)
		place_in_registers(call, for_arguments, shape, &classes, place);
	else
		abi_place_on_stack(call, shape->size, shape->alignment, place);
}

const struct abi abi_x86_64 = {
	.place_result = place_result,
	.place_argument = place_argument,
	.can_result_shift_arguments = true,
	.general_arguments = 1 << RDI | 1 << RSI | 1 << RDX | 1 << RCX | 1 << R8 | 1 << R9,
	.first_vector = XMM0,
};
