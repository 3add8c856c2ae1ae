// SPDX-License-Identifier: MIT
/* Integers are the numbers that they stand for: -1 is below any unsigned one, and none wraps. */
#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "select/operator.h"

static const struct expr_value unknown = { .type = EXPR_UNKNOWN };

static bool is_integer(const struct expr_value *value)
{
	return value->type == EXPR_SIGNED || value->type == EXPR_UNSIGNED;
}

static bool is_real(const struct expr_value *value)
{
	return value->type == EXPR_FLOAT || value->type == EXPR_DOUBLE;
}

static bool is_number(const struct expr_value *value)
{
	return is_integer(value) || is_real(value);
}

static __int128 integer_of(const struct expr_value *value)
{
	return value->type == EXPR_SIGNED ? (__int128)value->i : (__int128)value->u;
}

static double real_of(const struct expr_value *value)
{
	return is_real(value) ? value->real : (double)integer_of(value);
}

static struct expr_value integer(__int128 number)
{
	if (number < INT64_MIN || number > UINT64_MAX)
		return unknown;
	if (number < 0)
		return (struct expr_value){ EXPR_SIGNED, .i = number };
	return (struct expr_value){ EXPR_UNSIGNED, .u = number };
}

static struct expr_value real(double number)
{
	return (struct expr_value){ EXPR_DOUBLE, .real = number };
}

bool value_is_true(const struct expr_value *value)
{
	if (value->type == EXPR_STRING)
		return value->text && *value->text;
	return is_number(value) && real_of(value) != 0;
}

static bool is_false(const struct expr_value *value)
{
	return value->type != EXPR_UNKNOWN && !value_is_true(value);
}

static struct expr_value either(const struct expr_value *a, const struct expr_value *b)
{
	if (value_is_true(a) || value_is_true(b))
		return integer(true);
	return is_false(a) && is_false(b) ? integer(false) : unknown;
}

static struct expr_value both(const struct expr_value *a, const struct expr_value *b)
{
	if (is_false(a) || is_false(b))
		return integer(false);
	return value_is_true(a) && value_is_true(b) ? integer(true) : unknown;
}

enum order {
	BELOW,
	SAME,
	ABOVE,
	UNORDERED,
	INCOMPARABLE
};

#define ORDER(a, b) ((a) < (b) ? BELOW : (a) > (b) ? ABOVE : (a) == (b) ? SAME : UNORDERED)

static bool is_null(const struct expr_value *value)
{
	return value->type == EXPR_STRING ? !value->text : is_integer(value) && !value->u;
}

static enum order order_of(const struct expr_value *a, const struct expr_value *b)
{
	if (a->type == EXPR_UNKNOWN || b->type == EXPR_UNKNOWN)
		return INCOMPARABLE;
	if (is_integer(a) && is_integer(b))
		return ORDER(integer_of(a), integer_of(b));
	if (is_number(a) && is_number(b)) {
		if (a->type == EXPR_FLOAT || b->type == EXPR_FLOAT)
			return ORDER((float)real_of(a), (float)real_of(b));
		return ORDER(real_of(a), real_of(b));
	}
	if (a->text && b->text) {
		int difference = strcmp(a->text, b->text);

		return ORDER(difference, 0);
	}
	if (is_null(a) || is_null(b))
		return is_null(a) && is_null(b) ? SAME : UNORDERED;
	return INCOMPARABLE;
}

/* @orders has a bit for each order in which the comparison holds. */
static struct expr_value compare(const struct expr_value *a, const struct expr_value *b,
				 unsigned int orders)
{
	enum order order = order_of(a, b);

	return order == INCOMPARABLE ? unknown : integer(orders >> order & 1);
}

static struct expr_value match(const struct expr_value *a, const struct expr_value *pattern,
			       bool is_wanted)
{
	if (a->type == EXPR_UNKNOWN || pattern->type == EXPR_UNKNOWN || !pattern->text)
		return unknown;
	if (!a->text)
		return a->type == EXPR_STRING ? integer(!is_wanted) : unknown;
	return integer(!fnmatch(pattern->text, a->text, 0) == is_wanted);
}

static struct expr_value multiply(__int128 a, __int128 b)
{
	return fabs((double)a * (double)b) < 0x1p100 ? integer(a * b) : unknown;
}

static struct expr_value calculate_integer(enum op op, __int128 a, __int128 b)
{
	switch (op) {
	case OP_BIT_OR:
		return integer(a | b);
	case OP_BIT_XOR:
		return integer(a ^ b);
	case OP_BIT_AND:
		return integer(a & b);
	case OP_SHIFT_LEFT:
		return b >= 0 && b < 64 ? multiply(a, (__int128)1 << b) : unknown;
	case OP_SHIFT_RIGHT:
		return b >= 0 && b < 64 ? integer(a >> b) : unknown;
	case OP_ADD:
		return integer(a + b);
	case OP_SUBTRACT:
		return integer(a - b);
	case OP_MULTIPLY:
		return multiply(a, b);
	case OP_DIVIDE:
		return b ? integer(a / b) : unknown;
	case OP_REMAINDER:
		return b ? integer(a % b) : unknown;
	default:
		return unknown;
	}
}

static struct expr_value calculate_real(enum op op, double a, double b)
{
	switch (op) {
	case OP_ADD:
		return real(a + b);
	case OP_SUBTRACT:
		return real(a - b);
	case OP_MULTIPLY:
		return real(a * b);
	case OP_DIVIDE:
		return b != 0 ? real(a / b) : unknown;
	default:
		return unknown;
	}
}

static struct expr_value calculate(enum op op, const struct expr_value *a,
				   const struct expr_value *b)
{
	if (is_integer(a) && is_integer(b))
		return calculate_integer(op, integer_of(a), integer_of(b));
	if (is_number(a) && is_number(b))
		return calculate_real(op, real_of(a), real_of(b));
	return unknown;
}

struct expr_value operate_on_two(enum op op, const struct expr_value *a, const struct expr_value *b)
{
	switch (op) {
	case OP_OR:
		return either(a, b);
	case OP_AND:
		return both(a, b);
	case OP_EQUAL:
		return compare(a, b, 1 << SAME);
	case OP_UNEQUAL:
		return compare(a, b, ~(1U << SAME));
	case OP_BELOW:
		return compare(a, b, 1 << BELOW);
	case OP_AT_MOST:
		return compare(a, b, 1 << BELOW | 1 << SAME);
	case OP_ABOVE:
		return compare(a, b, 1 << ABOVE);
	case OP_AT_LEAST:
		return compare(a, b, 1 << ABOVE | 1 << SAME);
	case OP_MATCH:
	case OP_MISMATCH:
		return match(a, b, op == OP_MATCH);
	default:
		return calculate(op, a, b);
	}
}

struct expr_value operate_on_one(enum op op, const struct expr_value *a)
{
	if (op == OP_NOT)
		return a->type == EXPR_UNKNOWN ? unknown : integer(!value_is_true(a));
	if (op == OP_NEGATE && is_real(a))
		return (struct expr_value){ a->type, .real = -a->real };
	if (!is_integer(a))
		return unknown;
	if (op == OP_NEGATE)
		return integer(-integer_of(a));
	return integer(integer_of(a) > INT64_MAX ? (__int128)~a->u : ~integer_of(a));
}
