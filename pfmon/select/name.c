// SPDX-License-Identifier: MIT
#include <fnmatch.h>
#include <glib.h>
#include <string.h>

#include "debuginfo/demangle.h"
#include "select/name.h"

#define OPERATOR "operator"

static bool is_in_word(char c)
{
	return g_ascii_isalnum(c) || c == '_';
}

bool name_has_operator_at(const char *text, const char *at)
{
	return !strncmp(at, OPERATOR, strlen(OPERATOR)) && !is_in_word(at[strlen(OPERATOR)]) &&
	       (at == text || !is_in_word(at[-1]));
}

int name_nesting_of(char c)
{
	if (c == '(' || c == '<' || c == '[' || c == '{')
		return 1;
	return c == ')' || c == '>' || c == ']' || c == '}' ? -1 : 0;
}

/* Steps over a character, a pair of brackets with all that is in it, or an operator's name. */
static const char *step(const char *text, const char *at)
{
	int depth = 0;

	do {
		if (name_has_operator_at(text, at)) {
			at += strlen(OPERATOR);
			at += *at == ' ' ? 1 : strspn(at, "<>=-");
		} else {
			depth += name_nesting_of(*at++);
		}
	} while (depth > 0 && *at);
	return at;
}

/* Where the last pair of parentheses opens, or the end if there is none. */
static const char *find_parameters(const char *text)
{
	const char *close = strrchr(text, ')');
	int depth = 0;

	for (size_t i = close ? close - text : 0; i > 0; i--) {
		depth += (text[i] == ')') - (text[i] == '(');
		if (!depth)
			return text + i;
	}
	return text + strlen(text);
}

/* Only a template's name has one.  This also skips such words as "virtual thunk to". */
static const char *skip_result_type(const char *text, const char *end)
{
	const char *start = text;

	for (const char *at = text; at < end && !name_has_operator_at(text, at);
	     at = step(text, at))
		if (*at == ' ' && !g_str_has_prefix(at, " const::"))
			start = at + 1;
	return start;
}

/* Leaves out each pair of brackets that starts with @opening. */
static char *without_brackets(const char *text, const char *opening)
{
	GString *rest = g_string_new(NULL);

	for (const char *at = text, *next; *at; at = next) {
		next = step(text, at);
		if (strncmp(at, opening, strlen(opening)) != 0)
			g_string_append_len(rest, at, next - at);
	}
	return g_strchomp(g_string_free(rest, FALSE));
}

void name_of_function(struct name *name, const char *symbol)
{
	g_autofree char *demangled = NULL, *text = NULL;
	const char *start, *parameters;

	name->symbol = g_strndup(symbol, *symbol ? 1 + strcspn(symbol + 1, ".@") : 0);
	demangled = demangle(name->symbol);
	text = without_brackets(demangled ?: name->symbol, "[abi:");
	parameters = find_parameters(text);
	start = skip_result_type(text, parameters);

	name->signature = g_strdup(start);
	name->qualified = g_strndup(start, parameters - start);
	name->plain = without_brackets(name->qualified, "<");
}

void name_of_class(struct name *name, const char *class_name)
{
	name->symbol = g_strdup(class_name);
	name->signature = g_strdup(class_name);
	name->qualified = g_strdup(class_name);
	name->plain = without_brackets(class_name, "<");
}

void name_clear(struct name *name)
{
	g_free(name->symbol);
	g_free(name->signature);
	g_free(name->qualified);
	g_free(name->plain);
	*name = (struct name){ 0 };
}

/* What follows the outermost scope of @text, or NULL if it has none. */
static const char *leave_scope(const char *text)
{
	for (const char *at = text; *at; at = step(text, at))
		if (at[0] == ':' && at[1] == ':')
			return at + 2;
	return NULL;
}

static bool matches_exactly(const char *text, const char *glob)
{
	return !strcmp(glob, text) || !fnmatch(glob, text, 0);
}

static bool matches_in_any_scope(const char *text, const char *glob)
{
	if (g_str_has_prefix(glob, "::"))
		return matches_exactly(text, glob + 2);
	for (; text; text = leave_scope(text))
		if (matches_exactly(text, glob))
			return true;
	return false;
}

/* Types count only if @glob has brackets, or "*Mesh*" would choose all of vector<Mesh>. */
bool name_matches(const struct name *name, const char *glob)
{
	return matches_in_any_scope(name->plain, glob) ||
	       (strchr(glob, '<') && matches_in_any_scope(name->qualified, glob)) ||
	       (strchr(glob, '(') && matches_in_any_scope(name->signature, glob)) ||
	       (g_str_has_prefix(glob, "_Z") && matches_exactly(name->symbol, glob));
}

bool name_is_scoped(const struct name *name)
{
	return leave_scope(name->plain);
}

/* The ABI calls constructors C1 to C5, or CI1 and CI2 if inherited. */
static bool may_be_constructor(const char *symbol)
{
	return !fnmatch("_Z*C[1-5I]*", symbol, 0);
}

bool name_is_constructor_or_destructor(const struct name *name)
{
	const char *owner = NULL, *last = name->plain, *next;

	while ((next = leave_scope(last))) {
		owner = last;
		last = next;
	}
	if (!owner)
		return false;
	if (*last == '~' || !fnmatch("_ZN*CI[12][1-9NS]*", name->symbol, 0))
		return true;
	return owner + strlen(last) + 2 == last && g_str_has_prefix(owner, last) &&
	       may_be_constructor(name->symbol);
}
