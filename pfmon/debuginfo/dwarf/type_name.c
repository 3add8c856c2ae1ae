// SPDX-License-Identifier: MIT
#include <glib.h>
#include <stdbool.h>
#include <string.h>

#include "debuginfo/dwarf/type_name.h"

/* The words that may come in any order.  They are put where their template argument ends. */
struct modifiers {
	unsigned int nr_const;
	unsigned int nr_long;
	bool is_short;
	bool is_unsigned;
};

static bool is_in_word(char c)
{
	return g_ascii_isalnum(c) || c == '_';
}

static void add_modifiers(GString *key, struct modifiers *modifiers)
{
	if (modifiers->nr_const || modifiers->nr_long || modifiers->is_short ||
	    modifiers->is_unsigned)
		g_string_append_printf(key, "{%u%u%d%d}", modifiers->nr_const, modifiers->nr_long,
				       modifiers->is_short, modifiers->is_unsigned);
	*modifiers = (struct modifiers){};
}

static void add_word(GString *key, const char *word, struct modifiers *modifiers)
{
	if (g_ascii_isdigit(*word))
		g_string_append_len(key, word, strspn(word, "0123456789"));
	else if (!strcmp(word, "const"))
		modifiers->nr_const++;
	else if (!strcmp(word, "long"))
		modifiers->nr_long++;
	else if (!strcmp(word, "short"))
		modifiers->is_short = true;
	else if (!strcmp(word, "unsigned"))
		modifiers->is_unsigned = true;
	else if (strcmp(word, "int") != 0)
		g_string_append(key, word);
}

/* The demangler gives the parameters of a local class's function, and ABI tags. */
static const char *skip_demanglers_own(const char *at)
{
	const char *end = at;
	int depth = 0;

	if (g_str_has_prefix(at, "[abi:") && strchr(at, ']'))
		return strchr(at, ']') + 1;
	if (*at != '(')
		return at;
	do {
		depth += (*end == '(') - (*end == ')');
	} while (*++end && depth);
	if (g_str_has_prefix(end, " const::"))
		end += strlen(" const");
	return g_str_has_prefix(end, "::") ? end : at;
}

char *type_name_key(const char *name)
{
	struct modifiers modifiers = {};
	GString *key = g_string_new(NULL);
	const char *end;

	for (const char *at = name; *at; at = end) {
		end = skip_demanglers_own(at);
		if (end != at)
			continue;
		while (is_in_word(*end))
			end++;
		if (end != at) {
			g_autofree char *word = g_strndup(at, end - at);

			add_word(key, word, &modifiers);
			continue;
		}
		if (*at == ',' || *at == '>')
			add_modifiers(key, &modifiers);
		if (*at != ' ')
			g_string_append_c(key, *at);
		end++;
	}
	return g_string_free(key, FALSE);
}
