// SPDX-License-Identifier: MIT
#include "view/traced/label.h"

struct labels {
	GPtrArray *names; /* by function */
};

struct labels *labels_new(void)
{
	struct labels *labels = g_new(struct labels, 1);

	labels->names = g_ptr_array_new_with_free_func(g_free);
	return labels;
}

void labels_free(struct labels *labels)
{
	g_ptr_array_unref(labels->names);
	g_free(labels);
}

/* They are the last parentheses, unless more of the name follows those. */
static void drop_parameters(GString *name)
{
	const char *at = strrchr(name->str, ')');

	if (!at || strstr(at, "::"))
		return;
	for (int depth = 0; at > name->str; at--) {
		depth += (*at == ')') - (*at == '(');
		if (!depth) {
			g_string_truncate(name, at - name->str);
			return;
		}
	}
}

static bool begins_operator(const char *name, const char *at)
{
	const char *next = at + strlen("operator");

	return (at == name || at[-1] == ':' || at[-1] == ' ') && g_str_has_prefix(at, "operator") &&
	       *next != '_' && !g_ascii_isalnum(*next);
}

/* Only a template's name has one.  An operator's blanks and brackets mean nothing. */
static void drop_result(GString *name)
{
	const char *start = name->str;
	int depth = 0;

	if (!g_str_has_suffix(name->str, ">"))
		return;
	for (const char *at = start; *at && (depth || !begins_operator(name->str, at)); at++) {
		depth += !!strchr("<({[", *at) - !!strchr(">)}]", *at);
		if (!depth && *at == ' ' && !g_str_has_prefix(at, " const::"))
			start = at + 1;
	}
	g_string_erase(name, 0, start - name->str);
}

static void drop_tags(GString *name)
{
	const char *tag, *end;

	while ((tag = strstr(name->str, "[abi:")) && (end = strchr(tag, ']')))
		g_string_erase(name, tag - name->str, end + 1 - tag);
}

const char *label_of_function(struct labels *labels, const struct function *function)
{
	GPtrArray *names = labels->names;
	GString *name;

	if (function->index >= names->len)
		g_ptr_array_set_size(names, (gint)function->index + 1);
	if (names->pdata[function->index])
		return names->pdata[function->index];
	name = g_string_new(function->name);
	drop_parameters(name);
	drop_tags(name);
	drop_result(name);
	return names->pdata[function->index] = g_string_free(name, false);
}

void label_append_number(GString *text, uint64_t number)
{
	char digits[20], *end = digits + sizeof(digits), *at = end;

	do {
		*--at = (char)('0' + number % 10);
	} while (number /= 10);
	g_string_append_len(text, at, end - at);
}

void label_append_instance(GString *text, const struct instance *instance)
{
	if (!instance->class)
		return;
	g_string_append(text, instance->class);
	g_string_append_c(text, '#');
	label_append_number(text, instance->number);
	if (!*instance->name)
		return;
	g_string_append_c(text, '(');
	g_string_append(text, instance->name);
	g_string_append_c(text, ')');
}

void label_append_call(GString *text, struct labels *labels, const struct instance *instance,
		       const struct function *function)
{
	label_append_instance(text, instance);
	if (instance->class)
		g_string_append_c(text, '.');
	g_string_append(text, label_of_function(labels, function));
}
