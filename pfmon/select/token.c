// SPDX-License-Identifier: MIT
#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/utf8.h"
#include "select/token.h"

struct spelling {
	const char *text;
	enum token_kind kind;
	enum op op;
	int value;
};

/* Each comes before its prefixes. */
static const struct spelling signs[] = {
	{ "||", TOKEN_OPERATOR, .op = OP_OR },
	{ "&&", TOKEN_OPERATOR, .op = OP_AND },
	{ "==", TOKEN_OPERATOR, .op = OP_EQUAL },
	{ "!=", TOKEN_OPERATOR, .op = OP_UNEQUAL },
	{ "<=", TOKEN_OPERATOR, .op = OP_AT_MOST },
	{ ">=", TOKEN_OPERATOR, .op = OP_AT_LEAST },
	{ "!~", TOKEN_OPERATOR, .op = OP_MISMATCH },
	{ "<<", TOKEN_OPERATOR, .op = OP_SHIFT_LEFT },
	{ ">>", TOKEN_OPERATOR, .op = OP_SHIFT_RIGHT },
	{ "->", .kind = TOKEN_MEMBER },
	{ "<", TOKEN_OPERATOR, .op = OP_BELOW },
	{ ">", TOKEN_OPERATOR, .op = OP_ABOVE },
	{ "~", TOKEN_OPERATOR, .op = OP_MATCH },
	{ "|", TOKEN_OPERATOR, .op = OP_BIT_OR },
	{ "^", TOKEN_OPERATOR, .op = OP_BIT_XOR },
	{ "&", TOKEN_OPERATOR, .op = OP_BIT_AND },
	{ "+", TOKEN_OPERATOR, .op = OP_ADD },
	{ "-", TOKEN_OPERATOR, .op = OP_SUBTRACT },
	{ "*", TOKEN_OPERATOR, .op = OP_MULTIPLY },
	{ "/", TOKEN_OPERATOR, .op = OP_DIVIDE },
	{ "%", TOKEN_OPERATOR, .op = OP_REMAINDER },
	{ "!", TOKEN_OPERATOR, .op = OP_NOT },
	{ "(", .kind = TOKEN_OPEN },
	{ ")", .kind = TOKEN_CLOSE },
	{ ".", .kind = TOKEN_MEMBER },
};

static const struct spelling keywords[] = {
	{ "or", TOKEN_OPERATOR, .op = OP_OR },	  { "and", TOKEN_OPERATOR, .op = OP_AND },
	{ "not", TOKEN_NOT, .op = OP_NOT },	  { "true", TOKEN_LITERAL, .value = 1 },
	{ "false", TOKEN_LITERAL, .value = 0 },	  { "NULL", TOKEN_LITERAL, .value = 0 },
	{ "nullptr", TOKEN_LITERAL, .value = 0 },
};

unsigned int scanner_column(const struct scanner *scanner, const char *place)
{
	unsigned int column = 1;

	for (const char *at = scanner->text; at < place; at += utf8_decode(at).length)
		column++;
	return column;
}

int scanner_fail(struct scanner *scanner, const char *place, const char *format, ...)
{
	va_list args;

	scanner->error->column = scanner_column(scanner, place);
	va_start(args, format);
	vsnprintf(scanner->error->reason, sizeof(scanner->error->reason), format, args);
	va_end(args);
	return -EINVAL;
}

static bool begins_name(char c)
{
	return g_ascii_isalpha(c) || c == '_' || c == '$';
}

static bool continues_name(char c)
{
	return begins_name(c) || g_ascii_isdigit(c);
}

static void spell(struct token *token, const struct spelling *spelling)
{
	token->kind = spelling->kind;
	token->op = spelling->op;
	token->value = (struct expr_value){ EXPR_SIGNED, .i = spelling->value };
	token->end = token->start + strlen(spelling->text);
}

static void scan_name(struct token *token)
{
	const char *end = token->start;

	while (continues_name(*end) || (g_str_has_prefix(end, "::") && begins_name(end[2])))
		end += *end == ':' ? 2 : 1;
	token->kind = TOKEN_NAME;
	token->end = end;

	for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++)
		if (token->start + strlen(keywords[i].text) == end &&
		    g_str_has_prefix(token->start, keywords[i].text))
			spell(token, &keywords[i]);
}

static int scan_number(struct scanner *scanner, struct token *token)
{
	const char *start = token->start;
	char *real_end, *end;
	double real = g_ascii_strtod(start, &real_end);
	bool is_too_large;

	errno = 0;
	token->value = (struct expr_value){ EXPR_UNSIGNED, .u = g_ascii_strtoull(start, &end, 0) };
	is_too_large = errno;
	if (real_end > end && start + strspn(start, "0123456789") < real_end) {
		token->value = (struct expr_value){ EXPR_DOUBLE, .real = real };
		is_too_large = isinf(real);
		end = real_end + (g_ascii_tolower(*real_end) == 'f');
	} else {
		end += strspn(end, "uUlL");
	}
	if (continues_name(*end) || *end == '.')
		return scanner_fail(scanner, start,
				    "this is no number; write 12, 0x1f, 0644 or 1.5e3");
	if (is_too_large)
		return scanner_fail(scanner, start, "this number is too large");
	token->kind = TOKEN_LITERAL;
	token->end = end;
	return 0;
}

/* Other escapes keep their backslash, which is what a pattern wants. */
static void append_escape(GString *string, char c)
{
	static const char written[] = "nrt0\\\"'", meant[] = "\n\r\t\0\\\"'";
	const char *known = strchr(written, c);

	if (!known)
		g_string_append_c(string, '\\');
	g_string_append_c(string, known ? meant[known - written] : c);
}

static int scan_string(struct scanner *scanner, struct token *token)
{
	g_autoptr(GString) string = g_string_new(NULL);
	const char *at = token->start;
	char quote = *at;

	for (at++; *at != quote; at++) {
		if (!*at)
			return scanner_fail(scanner, token->start, "this string has no closing %c",
					    quote);
		if (*at == '\\' && at[1])
			append_escape(string, *++at);
		else
			g_string_append_c(string, *at);
	}
	token->kind = TOKEN_LITERAL;
	token->end = at + 1;
	token->value.type = EXPR_STRING;
	token->value.text = g_string_chunk_insert(scanner->strings, string->str);
	/* 'a' is a character to C, and a string to whoever is inside the shell's double quotes. */
	if (quote == '\'' && string->len == 1) {
		token->value.type = EXPR_UNSIGNED;
		token->value.u = (unsigned char)string->str[0];
	}
	return 0;
}

static int scan_sign(struct scanner *scanner, struct token *token)
{
	const char *at = token->start;

	for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
		if (!strncmp(at, signs[i].text, strlen(signs[i].text))) {
			spell(token, &signs[i]);
			return 0;
		}
	}
	if (*at == '=')
		return scanner_fail(scanner, at, "write == to compare, or ~ to match a pattern");
	if (*at == '[')
		return scanner_fail(scanner, at, "an expression cannot index an array");
	if (*at == ',')
		return scanner_fail(scanner, at,
				    "join conditions with && or ||, and write 1.5 with a point");
	return scanner_fail(scanner, at,
			    "'%.*s' has no meaning here; a string needs \"plain quotes\"",
			    (int)utf8_decode(at).length, at);
}

int scanner_advance(struct scanner *scanner)
{
	struct token *token = &scanner->token;
	const char *at = token->end;

	while (g_ascii_isspace(*at))
		at++;
	*token = (struct token){ .kind = TOKEN_END, .start = at, .end = at };

	if (g_ascii_isdigit(at[*at == '.']))
		return scan_number(scanner, token);
	if (*at == '"' || *at == '\'')
		return scan_string(scanner, token);
	if (begins_name(*at))
		scan_name(token);
	else if (*at)
		return scan_sign(scanner, token);
	return 0;
}
