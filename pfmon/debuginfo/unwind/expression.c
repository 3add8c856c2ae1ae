// SPDX-License-Identifier: MIT
#include <dwarf.h>

#include "debuginfo/unwind/expression.h"

#define MAX_DEPTH 16

struct machine {
	const struct frame *frame;
	uint64_t cfa;
	uint64_t stack[MAX_DEPTH];
	size_t depth;
};

static bool push(struct machine *machine, uint64_t value)
{
	if (machine->depth == MAX_DEPTH)
		return false;
	machine->stack[machine->depth++] = value;
	return true;
}

static bool pop(struct machine *machine, uint64_t *value)
{
	if (!machine->depth)
		return false;
	*value = machine->stack[--machine->depth];
	return true;
}

static bool push_register(struct machine *machine, uint64_t number, uint64_t offset)
{
	uint64_t value;

	return frame_get(machine->frame, number, &value) && push(machine, value + offset);
}

static bool combine(struct machine *machine, uint8_t atom, uint64_t a, uint64_t b)
{
	switch (atom) {
	case DW_OP_plus:
		return push(machine, a + b);
	case DW_OP_minus:
		return push(machine, a - b);
	case DW_OP_mul:
		return push(machine, a * b);
	case DW_OP_and:
		return push(machine, a & b);
	case DW_OP_or:
		return push(machine, a | b);
	case DW_OP_shl:
		return push(machine, b < 64 ? a << b : 0);
	case DW_OP_shr:
		return push(machine, b < 64 ? a >> b : 0);
	case DW_OP_ge:
		return push(machine, (int64_t)a >= (int64_t)b);
	default:
		return false;
	}
}

static bool execute(struct machine *machine, const Dwarf_Op *op)
{
	uint64_t a, b;

	switch (op->atom) {
	case DW_OP_call_frame_cfa:
		return push(machine, machine->cfa);
	case DW_OP_lit0 ... DW_OP_lit31:
		return push(machine, op->atom - DW_OP_lit0);
	case DW_OP_const1u ... DW_OP_consts:
		return push(machine, op->number);
	case DW_OP_breg0 ... DW_OP_breg31:
		return push_register(machine, op->atom - DW_OP_breg0, op->number);
	case DW_OP_bregx:
		return push_register(machine, op->number, op->number2);
	case DW_OP_regx:
		return push_register(machine, op->number, 0);
	case DW_OP_plus_uconst:
		return pop(machine, &a) && push(machine, a + op->number);
	case DW_OP_deref:
		return pop(machine, &a) && frame_load(machine->frame, a, &b) && push(machine, b);
	case DW_OP_drop:
		return pop(machine, &a);
	case DW_OP_stack_value:
		return true;
	default:
		return pop(machine, &b) && pop(machine, &a) && combine(machine, op->atom, a, b);
	}
}

bool expression_evaluate(const struct expression *expression, const struct frame *frame,
			 uint64_t cfa, uint64_t *result)
{
	struct machine machine;

	machine.frame = frame;
	machine.cfa = cfa;
	machine.depth = 0;
	for (size_t i = 0; i < expression->nr_ops; i++)
		if (!execute(&machine, &expression->ops[i]))
			return false;
	return pop(&machine, result);
}

bool expression_is_value(const struct expression *expression)
{
	uint8_t last = expression->ops[expression->nr_ops - 1].atom;

	return last == DW_OP_stack_value || last == DW_OP_regx;
}
