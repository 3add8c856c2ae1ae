// SPDX-License-Identifier: MIT
#include <string.h>

#include "base/message.h"
#include "select/group.h"
#include "select/name.h"

static const struct {
	const char *name, *description;
} built_in[] = {
	[GROUP_PROGRAM] = { "program",
			    "the program's functions, without its libraries' (the default)" },
	[GROUP_METHODS] = { "methods", "those of the program's functions that have an instance" },
	[GROUP_LIFETIME] = { "lifetime", "the program's constructors and destructors" },
	[GROUP_ALL] = { "all", "the functions of the program and of its libraries" },
};

static void clear_pattern(void *data)
{
	struct pattern *pattern = data;

	g_free(pattern->text);
	g_free(pattern->origin);
	g_free(pattern->function);
	g_free(pattern->module);
}

struct group *group_new(const char *name, const char *description)
{
	struct group *group = g_new0(struct group, 1);

	group->name = g_strdup(name);
	group->description = g_strdup(description);
	group->patterns = g_array_new(FALSE, FALSE, sizeof(struct pattern));
	g_array_set_clear_func(group->patterns, clear_pattern);
	return group;
}

void group_free(struct group *group)
{
	g_free(group->name);
	g_free(group->description);
	g_array_unref(group->patterns);
	g_free(group);
}

GPtrArray *groups_new(void)
{
	GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)group_free);

	for (enum group_kind kind = GROUP_PROGRAM; kind < G_N_ELEMENTS(built_in); kind++) {
		struct group *group = group_new(built_in[kind].name, built_in[kind].description);

		group->kind = kind;
		g_ptr_array_add(groups, group);
	}
	return groups;
}

struct group *groups_find(const GPtrArray *groups, const char *name)
{
	for (guint i = 0; i < groups->len; i++) {
		struct group *group = groups->pdata[i];

		if (!g_ascii_strcasecmp(group->name, name))
			return group;
	}
	return NULL;
}

static int fail_no_group(const GPtrArray *groups, const char *name, const char *origin)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (guint i = 0; i < groups->len; i++)
		g_string_append_printf(names, "%s%s", i ? ", " : "",
				       ((struct group *)groups->pdata[i])->name);
	if (*origin)
		return fail(-EINVAL, "%sno group '%s' is defined above; there are: %s", origin,
			    name, names->str);
	return fail(
		-EINVAL,
		"there is no group '%s', only: %s; choose functions by name with --pattern, or read more groups with --groups",
		name, names->str);
}

/* Finds @wanted outside brackets and operators' names, or else the end. */
static const char *find_outside_brackets(const char *text, const char *wanted)
{
	const char *at = text;
	int depth = 0;

	while (*at && (depth > 0 || !strchr(wanted, *at))) {
		if (name_has_operator_at(text, at)) {
			at += strlen("operator");
			at += *at == ',' || *at == ' ' ? 1 : strspn(at, "<>=-!");
		} else {
			depth += name_nesting_of(*at++);
		}
	}
	return at;
}

/* No function has such a name, so this is a list or an assignment in some other notation. */
static int check_function(const struct pattern *pattern)
{
	const char *function = pattern->function;

	if (strstr(function, "operator") || strchr(function, ')'))
		return 0;
	if (*find_outside_brackets(function, " \t;=|\"'"))
		return fail(
			-EINVAL,
			"%s'%s' cannot be a function's name; write patterns such as Mesh::* without quotes, and put commas between them",
			pattern->origin, pattern->text);
	return 0;
}

static int parse_pattern(struct pattern *pattern, const GPtrArray *groups)
{
	const char *start = pattern->text + (pattern->text[0] == '!');
	const char *at = strchrnul(start, '@');
	g_autofree char *subject = g_strstrip(g_strndup(start, at - start));

	pattern->excludes = start != pattern->text;
	pattern->module = *at ? g_strstrip(g_strdup(at + 1)) : NULL;
	if (pattern->module ? !*pattern->module : !*subject)
		return fail(-EINVAL, "%s'%s' is unfinished; a pattern is [!]FUNCTION[@MODULE]",
			    pattern->origin, pattern->text);

	if (*subject == '+') {
		pattern->group = groups_find(groups, g_strchug(subject + 1));
		return pattern->group ? 0 : fail_no_group(groups, subject + 1, pattern->origin);
	}
	pattern->function = g_strdup(*subject ? subject : "*");
	return check_function(pattern);
}

static int add_pattern(struct group *group, const GPtrArray *groups, const char *text,
		       const char *origin)
{
	struct pattern pattern = { .text = g_strdup(text), .origin = g_strdup(origin) };
	int err = parse_pattern(&pattern, groups);

	g_array_append_val(group->patterns, pattern);
	group->weight += 1 + (pattern.group ? pattern.group->weight : 0);
	if (!err && group->weight > GROUP_MAX_PATTERNS)
		return fail(-E2BIG, "%sa group may have at most %d patterns; use wildcards", origin,
			    GROUP_MAX_PATTERNS);
	return err;
}

int group_add_patterns(struct group *group, const GPtrArray *groups, const char *list,
		       const char *origin)
{
	int err = 0;

	while (!err && *list) {
		const char *end = find_outside_brackets(list, ",");
		g_autofree char *text = g_strstrip(g_strndup(list, end - list));

		if (*text)
			err = add_pattern(group, groups, text, origin);
		list = *end ? end + 1 : end;
	}
	return err;
}

void group_complete(struct group *group, const GPtrArray *groups)
{
	struct pattern program = { .group = groups_find(groups, built_in[GROUP_PROGRAM].name) };

	for (guint i = 0; i < group->patterns->len; i++)
		if (!group_pattern(group, i)->excludes)
			return;
	program.text = g_strconcat("+", built_in[GROUP_PROGRAM].name, NULL);
	program.origin = g_strdup("");
	g_array_append_val(group->patterns, program);
}
