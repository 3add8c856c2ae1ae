// SPDX-License-Identifier: MIT
#include <glib.h>

#include "debuginfo/unwind/recipe.h"
#include "debuginfo/unwind/unwind.h"

#define CACHE_BITS 14

/* libdw runs a function's whole CFI program for each address, and the same few recur. */
struct unwinder {
	struct recipe *cache[1 << CACHE_BITS];
};

struct unwinder *unwinder_new(void)
{
	return g_new0(struct unwinder, 1);
}

void unwinder_free(struct unwinder *unwinder)
{
	for (size_t i = 0; unwinder && i < G_N_ELEMENTS(unwinder->cache); i++)
		recipe_free(unwinder->cache[i]);
	g_free(unwinder);
}

static const struct recipe *recipe_at(struct unwinder *unwinder, struct binary *binary,
				      uint64_t address)
{
	uint64_t hash = (address ^ (uint64_t)binary->index << 32) * UINT64_C(0x9e3779b97f4a7c15);
	struct recipe **slot = &unwinder->cache[hash >> (64 - CACHE_BITS)];

	if (!*slot || (*slot)->binary != binary || (*slot)->address != address) {
		recipe_free(*slot);
		*slot = recipe_new(binary, address);
	}
	return *slot;
}

/* NULL if the process has no code there. */
static const struct recipe *recipe_for(struct unwinder *unwinder, const struct frame *frame)
{
	uint64_t address = frame->registers[REGISTER_PC] - !frame->is_interrupted, bias;
	struct binary *binary = frame->stack->locate(frame->stack->process, address, &bias);

	return binary ? recipe_at(unwinder, binary, address - bias) : NULL;
}

/* Keeps bad rules from going round in a circle.  A handler may have a stack of its own. */
static bool step_outwards(const struct recipe *recipe, struct frame *frame)
{
	uint64_t before = frame->registers[REGISTER_SP], after;
	bool may_be_frameless = frame->is_interrupted;

	if (!recipe_follow(recipe, frame))
		return false;
	return recipe->is_signal || !frame_get(frame, REGISTER_SP, &after) || after > before ||
	       (after == before && may_be_frameless);
}

size_t unwind(struct unwinder *unwinder, const struct stack_copy *stack, uint64_t *addresses,
	      size_t max, bool *is_cut)
{
	struct frame frame = { .stack = stack, .is_interrupted = true };
	const struct recipe *recipe;
	size_t nr = 0;

	*is_cut = true;
	if (stack->nr_registers != NR_REGISTERS || !max)
		return 0;
	for (unsigned int number = 0; number < NR_REGISTERS; number++)
		frame_set(&frame, number, stack->registers[number]);
	addresses[nr++] = frame.registers[REGISTER_PC];
	recipe = recipe_for(unwinder, &frame);
	while (recipe && nr < max && step_outwards(recipe, &frame)) {
		recipe = recipe_for(unwinder, &frame);
		/* No call comes before where a signal struck, or where its handler returns. */
		if (recipe)
			addresses[nr++] = frame.registers[REGISTER_PC] +
					  (frame.is_interrupted || recipe->is_signal);
	}
	*is_cut = !recipe || recipe->kind != RECIPE_OUTERMOST;
	return nr;
}
