/* SPDX-License-Identifier: MIT */
/* The words of an expression. */
#ifndef PFMON_SELECT_TOKEN_H
#define PFMON_SELECT_TOKEN_H

#include <glib.h>

#include "select/operator.h"

enum token_kind {
	TOKEN_END,
	TOKEN_LITERAL,
	TOKEN_NAME,
	TOKEN_OPERATOR,
	TOKEN_NOT, /* the word, which binds less tightly than "!" */
	TOKEN_OPEN,
	TOKEN_CLOSE,
	TOKEN_MEMBER,
};

struct token {
	enum token_kind kind;
	const char *start, *end;
	enum op op;
	struct expr_value value;
};

struct scanner {
	const char *text;
	struct token token;
	GStringChunk *strings; /* keeps the literals */
	struct expr_error *error;
};

/* Moves on to the token after scanner->token.end. */
int scanner_advance(struct scanner *scanner);

unsigned int scanner_column(const struct scanner *scanner, const char *place);

/* Fills in the error, and returns -EINVAL. */
int scanner_fail(struct scanner *scanner, const char *place, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

#endif /* PFMON_SELECT_TOKEN_H */
