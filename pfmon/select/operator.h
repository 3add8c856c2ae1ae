/* SPDX-License-Identifier: MIT */
/* What the operators of an expression compute. */
#ifndef PFMON_SELECT_OPERATOR_H
#define PFMON_SELECT_OPERATOR_H

#include "select/expr.h"

enum op {
	OP_OR,
	OP_AND,
	OP_EQUAL,
	OP_UNEQUAL,
	OP_BELOW,
	OP_AT_MOST,
	OP_ABOVE,
	OP_AT_LEAST,
	OP_MATCH,
	OP_MISMATCH,
	OP_BIT_OR,
	OP_BIT_XOR,
	OP_BIT_AND,
	OP_SHIFT_LEFT,
	OP_SHIFT_RIGHT,
	OP_ADD,
	OP_SUBTRACT,
	OP_MULTIPLY,
	OP_DIVIDE,
	OP_REMAINDER,
	/* These take one operand. */
	OP_NOT,
	OP_NEGATE,
	OP_COMPLEMENT,
	NR_OPERATORS
};

struct expr_value operate_on_one(enum op op, const struct expr_value *a);
struct expr_value operate_on_two(enum op op, const struct expr_value *a,
				 const struct expr_value *b);

/* False for an unknown value. */
bool value_is_true(const struct expr_value *value);

#endif /* PFMON_SELECT_OPERATOR_H */
