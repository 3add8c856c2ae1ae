// SPDX-License-Identifier: MIT
/*
 * DWARF's stack machine, on a frame that is made up.
 *
 * Machines: host
 */
#include <dwarf.h>
#include <glib.h>

#include "debuginfo/unwind/expression.h"
#include "support/skip.h"

#define SP  0x7000
#define CFA 0x7010

/* The frame knows the first of these registers, and not the second. */
#define KNOWN	3
#define UNKNOWN 4

#define OP(name, ...)                             \
	{                                         \
		.atom = DW_OP_##name, __VA_ARGS__ \
	}
#define CONST(value) OP(consts, value)

#define EXPRESSION(...)                                     \
	(&(struct expression){ (Dwarf_Op[]){ __VA_ARGS__ }, \
			       sizeof((Dwarf_Op[]){ __VA_ARGS__ }) / sizeof(Dwarf_Op) })

#define assert_gives(value, ...) assert_int_equal(value_of(EXPRESSION(__VA_ARGS__)), value)
#define assert_fails(...)	 assert_false(evaluate(EXPRESSION(__VA_ARGS__), &(uint64_t){ 0 }))

static bool evaluate(const struct expression *expression, uint64_t *result)
{
	static const uint64_t registers[NR_REGISTERS] = { [REGISTER_SP] = SP };
	static const uint64_t words[] = { 111, 222 };
	const struct stack_copy stack = { registers, NR_REGISTERS, words, .size = sizeof(words) };
	struct frame frame = { .stack = &stack };

	frame_set(&frame, REGISTER_SP, SP);
	frame_set(&frame, KNOWN, 1000);
	return expression_evaluate(expression, &frame, CFA, result);
}

static uint64_t value_of(const struct expression *expression)
{
	uint64_t result = 0;

	assert_true(evaluate(expression, &result));
	return result;
}

static void test_constants(void **state)
{
	assert_gives(0, OP(lit0));
	assert_gives(31, OP(lit31));
	assert_gives(200, OP(const1u, 200));
	assert_gives(-8, OP(consts, -8));
	assert_gives(CFA, OP(call_frame_cfa));
}

static void test_arithmetic(void **state)
{
	assert_gives(22, CONST(12), CONST(10), OP(plus));
	assert_gives(22, CONST(12), OP(plus_uconst, 10));
	assert_gives(2, CONST(12), CONST(10), OP(minus));
	assert_gives(-120, CONST(12), CONST(-10), OP(mul));
	assert_gives(8, CONST(12), CONST(10), OP(and));
	assert_gives(14, CONST(12), CONST(10), OP(or));
}

static void test_shifts_bring_in_zeros(void **state)
{
	assert_gives(48, CONST(12), CONST(2), OP(shl));
	assert_gives(1, CONST(-1), CONST(63), OP(shr));
	assert_gives(0, CONST(-1), CONST(64), OP(shl));
	assert_gives(0, CONST(-1), CONST(64), OP(shr));
}

static void test_comparison_is_signed(void **state)
{
	assert_gives(1, CONST(5), CONST(5), OP(ge));
	assert_gives(1, CONST(5), CONST(-1), OP(ge));
	assert_gives(0, CONST(-1), CONST(5), OP(ge));
}

static void test_registers_must_be_known(void **state)
{
	assert_gives(992, OP(breg0 + KNOWN, -8));
	assert_gives(1008, OP(bregx, KNOWN, 8));
	assert_gives(1000, OP(regx, KNOWN));
	assert_fails(OP(breg0 + UNKNOWN));
	assert_fails(OP(regx, UNKNOWN));
	assert_fails(OP(bregx, 64 + KNOWN));
}

static void test_only_the_copied_stack_is_read(void **state)
{
	assert_gives(111, CONST(SP), OP(deref));
	assert_gives(222, CONST(SP + 8), OP(deref));
	assert_fails(CONST(SP - 1), OP(deref));
	assert_fails(CONST(SP + 9), OP(deref));
	assert_fails(CONST(-1), OP(deref));
}

static void test_the_result_is_on_top(void **state)
{
	assert_gives(2, OP(lit1), OP(lit2));
	assert_gives(1, OP(lit1), OP(lit2), OP(drop));
	assert_gives(2, OP(lit2), OP(stack_value));
}

static void test_missing_operands(void **state)
{
	assert_fails(OP(lit1), OP(minus));
	assert_fails(OP(plus_uconst, 1));
	assert_fails(OP(deref));
	assert_fails(OP(drop), OP(lit1));
	assert_fails(OP(lit1), OP(drop));
}

static void test_an_unknown_operator_is_not_passed_over(void **state)
{
	assert_fails(OP(lit1), OP(lit2), OP(lit3), OP(form_tls_address));
}

static void test_the_stack_has_a_limit(void **state)
{
	Dwarf_Op ops[100];
	uint64_t result;

	for (size_t i = 0; i < G_N_ELEMENTS(ops); i++)
		ops[i] = (Dwarf_Op)CONST(i);
	assert_int_equal(value_of(&(struct expression){ ops, 16 }), 15);
	assert_false(evaluate(&(struct expression){ ops, G_N_ELEMENTS(ops) }, &result));
}

static void test_values_are_told_from_addresses(void **state)
{
	assert_true(expression_is_value(EXPRESSION(OP(call_frame_cfa), OP(stack_value))));
	assert_true(expression_is_value(EXPRESSION(OP(regx, KNOWN))));
	assert_false(expression_is_value(EXPRESSION(OP(call_frame_cfa), OP(plus_uconst, 8))));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_constants),
		cmocka_unit_test(test_arithmetic),
		cmocka_unit_test(test_shifts_bring_in_zeros),
		cmocka_unit_test(test_comparison_is_signed),
		cmocka_unit_test(test_registers_must_be_known),
		cmocka_unit_test(test_only_the_copied_stack_is_read),
		cmocka_unit_test(test_the_result_is_on_top),
		cmocka_unit_test(test_missing_operands),
		cmocka_unit_test(test_an_unknown_operator_is_not_passed_over),
		cmocka_unit_test(test_the_stack_has_a_limit),
		cmocka_unit_test(test_values_are_told_from_addresses),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
