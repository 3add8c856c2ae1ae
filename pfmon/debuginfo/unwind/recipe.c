// SPDX-License-Identifier: MIT
#include <dwarf.h>
#include <glib.h>
#include <signal.h>
#include <stdlib.h>
#include <ucontext.h>

#include "debuginfo/elf/plt.h"
#include "debuginfo/image.h"
#include "debuginfo/unwind/recipe.h"

/* The dynamic linker's first instructions have no call frame information, and often no name. */
#define ENTRY_CODE_SIZE 80

#define HAS_LINK_REGISTER (REGISTER_RETURN != REGISTER_PC)

static struct expression copy_expression(const Dwarf_Op *ops, size_t nr_ops)
{
	return (struct expression){ g_memdup2(ops, nr_ops * sizeof(*ops)), nr_ops };
}

static bool is_just_cfa(const Dwarf_Op *ops, size_t nr_ops)
{
	return nr_ops == 2 && ops[0].atom == DW_OP_call_frame_cfa &&
	       ops[1].atom == DW_OP_stack_value;
}

/*
 * libdw calls some registers undefined that a function must preserve, so only the
 * return address is taken at its word.
 */
static enum recipe_kind read_rules(struct recipe *recipe, Dwarf_Frame *frame)
{
	Dwarf_Op room[3], *ops;
	size_t nr_ops;

	if (dwarf_frame_info(frame, NULL, NULL, &recipe->is_signal) != REGISTER_RETURN ||
	    dwarf_frame_cfa(frame, &ops, &nr_ops))
		return RECIPE_NONE;
	recipe->cfa = copy_expression(ops, nr_ops);
	for (unsigned int number = 0; number < NR_REGISTERS; number++) {
		if (dwarf_frame_register(frame, number, room, &ops, &nr_ops))
			return RECIPE_NONE;
		if (number == REGISTER_SP && is_just_cfa(ops, nr_ops))
			continue; /* libdw's default */
		if (nr_ops)
			recipe->rules[recipe->nr_rules++] =
				(struct rule){ number, copy_expression(ops, nr_ops) };
		else if (number == REGISTER_RETURN && ops)
			return RECIPE_OUTERMOST;
	}
	return RECIPE_RULES;
}

/* A return address is looked up less 1, which here is before the function. */
static bool is_sigreturn(struct binary *binary, uint64_t address)
{
	const struct symbol *symbol;

	if (!HAS_LINK_REGISTER || binary->kind != BINARY_VDSO)
		return false;
	symbol = binary_function(binary, address + 1);
	return symbol && g_str_equal(symbol->name, "__kernel_rt_sigreturn");
}

/* In compiled code the frame pointer may be an outer function's, so no guess is made. */
static enum recipe_kind kind_without_rules(struct binary *binary, uint64_t address)
{
	const struct symbol *symbol;

	if (binary->kind == BINARY_JIT)
		return RECIPE_FRAME_POINTER;
	if (!binary->image)
		return RECIPE_NONE;
	if (binary->kind == BINARY_VDSO)
		return HAS_LINK_REGISTER ? RECIPE_LEAF : RECIPE_NONE;
	symbol = binary_function(binary, address);
	/* The code that binds a stub lazily has no callee, and moves the stack pointer. */
	if (HAS_LINK_REGISTER && symbol && g_str_equal(symbol->name, PLT_SUFFIX))
		return RECIPE_LEAF;
	if (symbol && g_str_has_suffix(symbol->name, PLT_SUFFIX))
		return RECIPE_STUB;
	if (address - image_entry(binary->image) < ENTRY_CODE_SIZE)
		return RECIPE_OUTERMOST;
	return RECIPE_NONE;
}

struct recipe *recipe_new(struct binary *binary, uint64_t address)
{
	struct recipe *recipe = g_malloc(sizeof(*recipe) + NR_REGISTERS * sizeof(struct rule));
	Dwarf_Frame *frame = binary->image ? image_frame(binary->image, address) : NULL;

	*recipe = (struct recipe){ .binary = binary, .address = address };
	if (is_sigreturn(binary, address)) {
		recipe->kind = RECIPE_SIGRETURN;
		recipe->is_signal = true;
	} else {
		recipe->kind = frame ? read_rules(recipe, frame) :
				       kind_without_rules(binary, address);
	}
	free(frame);
	return g_realloc(recipe, sizeof(*recipe) + recipe->nr_rules * sizeof(struct rule));
}

void recipe_free(struct recipe *recipe)
{
	if (!recipe)
		return;
	for (size_t i = 0; i < recipe->nr_rules; i++)
		g_free((void *)recipe->rules[i].where.ops);
	g_free((void *)recipe->cfa.ops);
	g_free(recipe);
}

static void restore(const struct rule *rule, const struct frame *frame, uint64_t cfa,
		    struct frame *caller)
{
	uint64_t value;

	if (expression_evaluate(&rule->where, frame, cfa, &value)) {
		if (expression_is_value(&rule->where) || frame_load(frame, value, &value)) {
			frame_set(caller, rule->number, value);
			return;
		}
		/* An epilogue has popped it already, and compilers do not say so. */
		if (value < frame->stack->registers[REGISTER_SP] && rule->number != REGISTER_PC)
			return;
	}
	frame_forget(caller, rule->number);
}

static bool find_slot(const struct recipe *recipe, const struct frame *frame, unsigned int number,
		      uint64_t cfa, uint64_t *address)
{
	for (size_t i = 0; i < recipe->nr_rules; i++)
		if (recipe->rules[i].number == number)
			return !expression_is_value(&recipe->rules[i].where) &&
			       expression_evaluate(&recipe->rules[i].where, frame, cfa, address);
	return false;
}

/*
 * On arm64 a frame pointer does not tell where the callee's frame ended.  But the
 * caller's points to where it saved the one before, at a known distance from its CFA.
 */
static bool find_cfa_by_frame_pointer(const struct recipe *recipe, const struct frame *frame,
				      uint64_t *cfa)
{
	uint64_t distance, fp;

	if (!frame_get(frame, REGISTER_FP, &fp) ||
	    !find_slot(recipe, frame, REGISTER_FP, 0, &distance))
		return false;
	*cfa = fp - distance;
	return true;
}

/* On arm64, the CFA of glibc's lazy binder leaves out the return address that the PLT pushed. */
static uint64_t callers_sp(const struct recipe *recipe, const struct frame *frame, uint64_t cfa)
{
	uint64_t slot;

	if (HAS_LINK_REGISTER && find_slot(recipe, frame, REGISTER_RETURN, cfa, &slot) &&
	    slot == cfa + sizeof(slot))
		return slot + sizeof(slot);
	return cfa;
}

static bool follow_rules(const struct recipe *recipe, struct frame *frame)
{
	const struct frame callee = *frame;
	uint64_t cfa;

	if (!expression_evaluate(&recipe->cfa, &callee, 0, &cfa) &&
	    !(HAS_LINK_REGISTER && find_cfa_by_frame_pointer(recipe, &callee, &cfa)))
		return false;
	frame_set(frame, REGISTER_SP, callers_sp(recipe, &callee, cfa));
	for (size_t i = 0; i < recipe->nr_rules; i++)
		restore(&recipe->rules[i], &callee, cfa, frame);
	return true;
}

static bool pop_into(struct frame *frame, unsigned int number)
{
	uint64_t sp, value;

	if (!frame_get(frame, REGISTER_SP, &sp) || !frame_load(frame, sp, &value))
		return false;
	frame_set(frame, number, value);
	frame_set(frame, REGISTER_SP, sp + sizeof(value));
	return true;
}

static bool leave_stub(struct frame *frame)
{
	return frame->is_interrupted && (HAS_LINK_REGISTER || pop_into(frame, REGISTER_RETURN));
}

static bool follow_frame_pointer(struct frame *frame)
{
	uint64_t fp;

	if (!frame_get(frame, REGISTER_FP, &fp) || fp < frame->registers[REGISTER_SP])
		return false;
	frame_set(frame, REGISTER_SP, fp);
	if (!pop_into(frame, REGISTER_FP) || !pop_into(frame, REGISTER_RETURN))
		return false;
	if (HAS_LINK_REGISTER)
		frame_forget(frame, REGISTER_SP);
	return true;
}

/* The frame pointer is the leaf's own if the return address is saved beside it. */
static bool leave_leaf(struct frame *frame)
{
	uint64_t saved;

	if (!frame->is_interrupted)
		return follow_frame_pointer(frame);
	if (frame_load(frame, frame->registers[REGISTER_FP] + sizeof(saved), &saved) &&
	    !((saved ^ frame->registers[REGISTER_RETURN]) & CODE_ADDRESS_MASK))
		return follow_frame_pointer(frame);
	frame_forget(frame, REGISTER_SP);
	return true;
}

/* arm64's context has the registers in our order. */
static bool leave_signal_frame(struct frame *frame)
{
	size_t first = sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext) + sizeof(uint64_t);
	uint64_t sp, value;

	if (!frame_get(frame, REGISTER_SP, &sp))
		return false;
	for (unsigned int number = 0; number < NR_REGISTERS; number++) {
		if (!frame_load(frame, sp + first + number * sizeof(value), &value))
			return false;
		frame_set(frame, number, value);
	}
	return true;
}

static bool restore_registers(const struct recipe *recipe, struct frame *frame)
{
	switch (recipe->kind) {
	case RECIPE_RULES:
		return follow_rules(recipe, frame);
	case RECIPE_STUB:
		return leave_stub(frame);
	case RECIPE_FRAME_POINTER:
		return follow_frame_pointer(frame);
	case RECIPE_LEAF:
		return leave_leaf(frame);
	case RECIPE_SIGRETURN:
		return leave_signal_frame(frame);
	default:
		return false;
	}
}

bool recipe_follow(const struct recipe *recipe, struct frame *frame)
{
	uint64_t pc;

	if (!restore_registers(recipe, frame))
		return false;
	frame->is_interrupted = recipe->is_signal;
	if (recipe->kind == RECIPE_SIGRETURN)
		return true;
	if (!frame_get(frame, REGISTER_RETURN, &pc))
		return false;
	/* The call has overwritten the caller's own. */
	frame_forget(frame, REGISTER_RETURN);
	frame_set(frame, REGISTER_PC, pc & CODE_ADDRESS_MASK);
	return true;
}
