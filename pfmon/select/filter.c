// SPDX-License-Identifier: MIT
#include <glib.h>
#include <string.h>

#include "base/message.h"
#include "base/utf8.h"
#include "select/filter.h"
#include "select/name.h"

/* The first colon that is not half of a "::", unless a string comes before it. */
static const char *find_colon(const char *text)
{
	for (const char *at = text; *at && *at != '"' && *at != '\''; at++) {
		if (*at != ':')
			continue;
		if (at[1] != ':')
			return at;
		at++;
	}
	return NULL;
}

int call_filter_parse(struct call_filter *filter, const char *text)
{
	struct expr_error error = {
		1, "a class is missing; write CLASS:EXPR, or *:EXPR for any call"
	};
	const char *colon = find_colon(text);

	*filter = (struct call_filter){
		.text = g_strdup(text),
		.class_pattern = g_strstrip(g_strndup(text, colon ? colon - text : 0)),
	};
	if (*filter->class_pattern && !expr_parse(&filter->expr, text, colon + 1 - text, &error))
		return 0;
	call_filter_complain(filter, error.column, error.reason);
	call_filter_clear(filter);
	return -EINVAL;
}

void call_filter_clear(struct call_filter *filter)
{
	g_free(filter->text);
	g_free(filter->class_pattern);
	expr_free(filter->expr);
	*filter = (struct call_filter){ 0 };
}

bool call_filter_is_for(const struct call_filter *filter, const char *class_name)
{
	struct name name;
	bool is_match;

	if (!class_name)
		return !strcmp(filter->class_pattern, "*");
	name_of_class(&name, class_name);
	is_match = name_matches(&name, filter->class_pattern);
	name_clear(&name);
	return is_match;
}

/* Returns how many cells of a terminal it takes. */
static int show_character(GString *line, const char *at, struct utf8_char c)
{
	if (c.code == UTF8_INVALID || utf8_is_control(c.code)) {
		g_string_append_c(line, g_ascii_isspace(*at) ? ' ' : '?');
		return 1;
	}
	g_string_append_len(line, at, c.length);
	return g_unichar_iszerowidth(c.code) ? 0 : 1 + g_unichar_iswide(c.code);
}

void call_filter_complain(const struct call_filter *filter, unsigned int column, const char *reason)
{
	g_autoptr(GString) line = g_string_new(NULL);
	const char *at = filter->text;
	int indent = 0;

	for (unsigned int nr = 1; *at; nr++) {
		struct utf8_char c = utf8_decode(at);
		int width = show_character(line, at, c);

		indent += nr < column ? width : 0;
		at += c.length;
	}
	message("filter, column %u: %s", column, reason);
	fprintf(stderr, "    %s\n    %*s^\n", line->str, indent, "");
}
