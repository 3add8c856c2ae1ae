// SPDX-License-Identifier: MIT
/* An expression becomes steps for a stack, so that only its nesting takes recursion. */
#include <errno.h>
#include <string.h>

#include "select/token.h"

enum precedence {
	PREFIX_ONLY,
	DISJUNCTION,
	CONJUNCTION,
	COMPARISON, /* below the bits, unlike C's, so that "flags & 4 == 4" is what it seems */
	BIT_OR,
	BIT_XOR,
	BIT_AND,
	SHIFT,
	SUM,
	PRODUCT,
	OPERAND,
};

static const enum precedence precedences[NR_OPERATORS] = {
	[OP_OR] = DISJUNCTION,
	[OP_AND] = CONJUNCTION,
	[OP_EQUAL... OP_MISMATCH] = COMPARISON,
	[OP_BIT_OR] = BIT_OR,
	[OP_BIT_XOR] = BIT_XOR,
	[OP_BIT_AND] = BIT_AND,
	[OP_SHIFT_LEFT... OP_SHIFT_RIGHT] = SHIFT,
	[OP_ADD... OP_SUBTRACT] = SUM,
	[OP_MULTIPLY... OP_REMAINDER] = PRODUCT,
};

/* At each level of nesting, one value may wait at each precedence. */
#define MAX_VALUES ((EXPR_MAX_NESTING + 1) * OPERAND)

struct step {
	enum {
		PUSH_LITERAL,
		PUSH_NAME,
		APPLY_TO_ONE,
		APPLY_TO_TWO
	} kind;
	union {
		struct expr_value literal;
		size_t name;
		enum op op;
	};
};

struct expr {
	GArray *steps;
	GArray *names;
	GStringChunk *strings;
};

struct parser {
	struct scanner scanner;
	struct expr *expr;
	unsigned int nesting;
};

static int parse_from(struct parser *parser, enum precedence lowest);

static void emit(struct parser *parser, struct step step)
{
	g_array_append_val(parser->expr->steps, step);
}

static void clear_name(void *name)
{
	g_strfreev(((struct expr_name *)name)->parts);
}

/* Takes over @parts. */
static size_t enter_name(struct parser *parser, char **parts, const char *start, const char *end)
{
	struct expr *expr = parser->expr;
	struct expr_name name = { .parts = parts };

	for (size_t i = 0; i < expr->names->len; i++) {
		if (g_strv_equal((const char **)expr_name(expr, i)->parts, (const char **)parts)) {
			g_strfreev(parts);
			return i;
		}
	}
	name.text = g_string_chunk_insert_len(expr->strings, start, end - start);
	name.column = scanner_column(&parser->scanner, start);
	g_array_append_val(expr->names, name);
	return expr->names->len - 1;
}

static int parse_name(struct parser *parser)
{
	g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
	struct scanner *scanner = &parser->scanner;
	const struct token *token = &scanner->token;
	const char *start = token->start, *end;

	for (;;) {
		g_autofree char *part = g_strndup(token->start, token->end - token->start);

		g_strv_builder_add(parts,
				   token->start == start && !strcmp(part, "self") ? "this" : part);
		end = token->end;
		if (scanner_advance(scanner))
			return -EINVAL;
		if (token->kind != TOKEN_MEMBER)
			break;
		if (scanner_advance(scanner))
			return -EINVAL;
		if (token->kind != TOKEN_NAME)
			return scanner_fail(scanner, token->start, "a member's name is missing");
	}
	if (token->kind == TOKEN_OPEN)
		return scanner_fail(scanner, token->start,
				    "an expression cannot call a function; name a member");
	emit(parser, (struct step){ PUSH_NAME, .name = enter_name(parser, g_strv_builder_end(parts),
								  start, end) });
	return 0;
}

/* Parses what follows a parenthesis or a prefix operator. */
static int parse_nested(struct parser *parser, enum precedence lowest)
{
	struct scanner *scanner = &parser->scanner;
	int err;

	if (parser->nesting == EXPR_MAX_NESTING)
		return scanner_fail(scanner, scanner->token.start,
				    "an expression may be nested at most %d deep",
				    EXPR_MAX_NESTING);
	parser->nesting++;
	err = scanner_advance(scanner) ?: parse_from(parser, lowest);
	parser->nesting--;
	return err;
}

static int parse_prefixed(struct parser *parser, enum op op, enum precedence lowest)
{
	int err = parse_nested(parser, lowest);

	emit(parser, (struct step){ APPLY_TO_ONE, .op = op });
	return err;
}

static int fail_no_operator(struct scanner *scanner)
{
	return scanner_fail(scanner, scanner->token.start,
			    "an operator such as == or && is missing");
}

static int parse_parentheses(struct parser *parser)
{
	struct scanner *scanner = &parser->scanner;
	const char *open = scanner->token.start;
	int err = parse_nested(parser, DISJUNCTION);

	if (err)
		return err;
	if (scanner->token.kind == TOKEN_END)
		return scanner_fail(scanner, open, "this ( is never closed");
	if (scanner->token.kind != TOKEN_CLOSE)
		return fail_no_operator(scanner);
	return scanner_advance(scanner);
}

static int parse_operand(struct parser *parser)
{
	struct scanner *scanner = &parser->scanner;
	const struct token *token = &scanner->token;

	switch (token->kind) {
	case TOKEN_LITERAL:
		emit(parser, (struct step){ PUSH_LITERAL, .literal = token->value });
		return scanner_advance(scanner);
	case TOKEN_NAME:
		return parse_name(parser);
	case TOKEN_OPEN:
		return parse_parentheses(parser);
	case TOKEN_NOT:
		return parse_prefixed(parser, OP_NOT, COMPARISON);
	case TOKEN_OPERATOR:
		if (token->op == OP_NOT)
			return parse_prefixed(parser, OP_NOT, OPERAND);
		if (token->op == OP_SUBTRACT)
			return parse_prefixed(parser, OP_NEGATE, OPERAND);
		if (token->op == OP_MATCH)
			return parse_prefixed(parser, OP_COMPLEMENT, OPERAND);
		break;
	default:
		break;
	}
	return scanner_fail(scanner, token->start, "a name, a number or a string is missing");
}

/* Goes on as long as the operators bind at least as tightly as @lowest. */
static int parse_from(struct parser *parser, enum precedence lowest)
{
	struct scanner *scanner = &parser->scanner;
	const struct token *token = &scanner->token;
	enum precedence previous = OPERAND;
	int err = parse_operand(parser);

	while (!err && token->kind == TOKEN_OPERATOR && precedences[token->op] >= lowest) {
		enum op op = token->op;

		if (precedences[op] == COMPARISON && previous == COMPARISON)
			return scanner_fail(scanner, token->start,
					    "comparisons do not chain; write a < b && b < c");
		previous = precedences[op];
		err = scanner_advance(scanner) ?: parse_from(parser, previous + 1);
		emit(parser, (struct step){ APPLY_TO_TWO, .op = op });
	}
	return err;
}

static int parse_all(struct parser *parser)
{
	struct scanner *scanner = &parser->scanner;
	int err = scanner_advance(scanner) ?: parse_from(parser, DISJUNCTION);

	if (err || scanner->token.kind == TOKEN_END)
		return err;
	if (scanner->token.kind == TOKEN_CLOSE)
		return scanner_fail(scanner, scanner->token.start, "this ) closes nothing");
	return fail_no_operator(scanner);
}

int expr_parse(struct expr **expr, const char *text, size_t start, struct expr_error *error)
{
	struct parser parser = { .expr = g_new(struct expr, 1) };
	int err;

	parser.expr->steps = g_array_new(FALSE, FALSE, sizeof(struct step));
	parser.expr->names = g_array_new(FALSE, FALSE, sizeof(struct expr_name));
	g_array_set_clear_func(parser.expr->names, clear_name);
	parser.expr->strings = g_string_chunk_new(64);
	parser.scanner =
		(struct scanner){ text, { .end = text + start }, parser.expr->strings, error };

	err = parse_all(&parser);
	if (err)
		g_clear_pointer(&parser.expr, expr_free);
	*expr = parser.expr;
	return err;
}

void expr_free(struct expr *expr)
{
	if (!expr)
		return;
	g_array_unref(expr->steps);
	g_array_unref(expr->names);
	g_string_chunk_free(expr->strings);
	g_free(expr);
}

size_t expr_nr_names(const struct expr *expr)
{
	return expr->names->len;
}

const struct expr_name *expr_name(const struct expr *expr, size_t index)
{
	return &g_array_index(expr->names, struct expr_name, index);
}

bool expr_holds(const struct expr *expr, const struct expr_value *values)
{
	struct expr_value stack[MAX_VALUES], *top = stack;

	for (size_t i = 0; i < expr->steps->len; i++) {
		const struct step *step = &g_array_index(expr->steps, struct step, i);

		switch (step->kind) {
		case PUSH_LITERAL:
			*++top = step->literal;
			break;
		case PUSH_NAME:
			*++top = values[step->name];
			break;
		case APPLY_TO_ONE:
			*top = operate_on_one(step->op, top);
			break;
		case APPLY_TO_TWO:
			top--;
			*top = operate_on_two(step->op, top, top + 1);
			break;
		}
	}
	return value_is_true(top);
}
