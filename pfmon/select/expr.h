/* SPDX-License-Identifier: MIT */
/* Conditions on a call, as in: size > 3 && name ~ "aero*".  The caller gives the names values. */
#ifndef PFMON_SELECT_EXPR_H
#define PFMON_SELECT_EXPR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of parentheses and prefix operators. */
#define EXPR_MAX_NESTING 32

enum expr_type {
	EXPR_UNKNOWN, /* absent, optimised out or behind a bad pointer */
	EXPR_SIGNED,
	EXPR_UNSIGNED, /* pointers too */
	EXPR_FLOAT,    /* single precision, which the other side of a comparison is rounded to */
	EXPR_DOUBLE,
	EXPR_STRING,
};

struct expr_value {
	enum expr_type type;
	union {
		int64_t i;
		uint64_t u;
		double real;
	};
	/*
	 * A string, or NULL for a null pointer.  An integer may have one too, its enumerator, and
	 * then compares with strings as well as with numbers.
	 */
	const char *text;
};

/* A name and the members after it.  "." and "->" mean the same, and "self" is given as "this". */
struct expr_name {
	char **parts; /* ends with NULL: "this", "size", or "p", "next", "x", or "Kind::RED" */
	char *text;   /* as typed */
	unsigned int column; /* of its first use */
};

struct expr_error {
	unsigned int column; /* in characters, from 1 */
	char reason[160];
};

struct expr;

/* Parses @text from byte @start on; columns count from its beginning.  Prints nothing. */
int expr_parse(struct expr **expr, const char *text, size_t start, struct expr_error *error);
void expr_free(struct expr *expr);

/* Each name once. */
size_t expr_nr_names(const struct expr *expr);
const struct expr_name *expr_name(const struct expr *expr, size_t index);

/*
 * @values has one for each name.  What depends on an unknown value, a division by zero or a string
 * used as a number is unknown, and does not hold; "unknown || true" holds.
 */
bool expr_holds(const struct expr *expr, const struct expr_value *values);

#endif /* PFMON_SELECT_EXPR_H */
