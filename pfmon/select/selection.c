// SPDX-License-Identifier: MIT
#include <fnmatch.h>
#include <string.h>

#include "base/message.h"
#include "base/utf8.h"
#include "select/group_file.h"
#include "select/name.h"
#include "select/selection.h"

struct selection {
	GPtrArray *groups;
	struct group *request;
	bool has_chosen;
};

struct question {
	const struct candidate *candidate;
	struct name name; /* made when first needed: the usual groups never demangle */
};

static int add_groups(struct selection *selection, const char *list)
{
	g_auto(GStrv) names = g_strsplit(*list ? list : ",", ",", -1);
	int err = 0;

	for (char **name = names; !err && *name; name++) {
		bool excludes = *g_strstrip(*name) == '!';
		g_autofree char *text = g_strconcat(excludes ? "!+" : "+", *name + excludes, NULL);

		err = group_add_patterns(selection->request, selection->groups, text, "");
	}
	return err;
}

static int add_patterns(struct selection *selection, const char *list)
{
	if (!list[strspn(list, ", \t")])
		return fail(-EINVAL,
			    "a pattern is empty; write a function's name, with * for any text");
	return group_add_patterns(selection->request, selection->groups, list, "");
}

int selection_new(struct selection **selection, const struct selection_request *request)
{
	struct selection *new = g_new(struct selection, 1);
	int err;

	*new = (struct selection){ .groups = groups_new(), .request = group_new("", NULL) };
	err = group_file_load(new->groups, request->group_file);
	for (const char *const *list = request->groups; !err && list && *list; list++)
		err = add_groups(new, *list);
	for (const char *const *list = request->patterns; !err && list && *list; list++)
		err = add_patterns(new, *list);
	group_complete(new->request, new->groups);
	if (err)
		g_clear_pointer(&new, selection_free);
	*selection = new;
	return err;
}

void selection_free(struct selection *selection)
{
	if (!selection)
		return;
	group_free(selection->request);
	g_ptr_array_unref(selection->groups);
	g_free(selection);
}

/* libm, libm.so and libm.so.6 all name libm.so.6. */
static bool is_in_module(const struct pattern *pattern, const struct selection_module *module)
{
	g_autofree char *name = NULL;
	char *dot;

	if (!pattern->module || (module->is_program && !strcmp(pattern->module, "program")))
		return true;
	if (strchr(pattern->module, '/'))
		return !fnmatch(pattern->module, module->path, 0);
	name = g_path_get_basename(module->path);
	while (fnmatch(pattern->module, name, 0)) {
		dot = strrchr(name, '.');
		if (!dot)
			return false;
		*dot = '\0';
	}
	return true;
}

/* @is_placed: a pattern has named the module, which then counts as the program does. */
static bool built_in_covers(const struct group *group, const struct selection_module *module,
			    bool is_placed)
{
	return group->kind == GROUP_ALL || module->is_program || is_placed;
}

static bool group_covers(const struct group *group, const struct selection_module *module,
			 bool is_placed)
{
	if (group->kind != GROUP_OF_PATTERNS)
		return built_in_covers(group, module, is_placed);
	for (guint i = 0; i < group->patterns->len; i++) {
		const struct pattern *pattern = group_pattern(group, i);

		if (pattern->excludes || !is_in_module(pattern, module))
			continue;
		if (!pattern->group ||
		    group_covers(pattern->group, module, is_placed || pattern->module))
			return true;
	}
	return false;
}

bool selection_covers(const struct selection *selection, const struct selection_module *module)
{
	return group_covers(selection->request, module, false);
}

static const struct name *name_in(struct question *question)
{
	if (!question->name.symbol)
		name_of_function(&question->name, question->candidate->symbol);
	return &question->name;
}

static bool built_in_has(const struct group *group, struct question *question)
{
	const struct candidate *candidate = question->candidate;

	if (group->kind == GROUP_LIFETIME)
		return name_is_constructor_or_destructor(name_in(question));
	if (group->kind != GROUP_METHODS)
		return true;
	return candidate->has_instance ? candidate->has_instance(candidate->data) :
					 name_is_scoped(name_in(question));
}

static bool group_has(struct group *group, struct question *question, bool is_placed);

static bool pattern_matches(const struct pattern *pattern, struct question *question,
			    bool is_placed)
{
	if (!is_in_module(pattern, &question->candidate->module))
		return false;
	if (pattern->group)
		return group_has(pattern->group, question, is_placed || pattern->module);
	return name_matches(name_in(question), pattern->function) ||
	       !strcmp(pattern->function, question->candidate->symbol);
}

/* Tries every pattern, to learn which of them never match. */
static bool group_has(struct group *group, struct question *question, bool is_placed)
{
	bool is_included = false, is_excluded = false;

	if (group->kind != GROUP_OF_PATTERNS)
		return built_in_covers(group, &question->candidate->module, is_placed) &&
		       built_in_has(group, question);
	for (guint i = 0; i < group->patterns->len; i++) {
		struct pattern *pattern = group_pattern(group, i);

		if (pattern_matches(pattern, question, is_placed)) {
			pattern->has_matched = true;
			*(pattern->excludes ? &is_excluded : &is_included) = true;
		}
	}
	return is_included && !is_excluded;
}

bool selection_chooses(struct selection *selection, const struct candidate *candidate)
{
	struct question question = { .candidate = candidate };
	bool is_chosen = group_has(selection->request, &question, false);

	name_clear(&question.name);
	selection->has_chosen |= is_chosen;
	return is_chosen;
}

static const char *advice_for(const struct pattern *pattern)
{
	if (pattern->module)
		return "check the module's name with ldd, and its functions' with nm -C";
	if (!pattern->group)
		return "check its name with nm -C, or add a *; one that is always inlined needs -fno-inline";
	switch (pattern->group->kind) {
	case GROUP_METHODS:
		return "it needs C++ methods, or C functions that take a pointer to a struct and were built with -g";
	case GROUP_LIFETIME:
		return "it needs C++ constructors or destructors; those that are inlined need -fno-inline";
	case GROUP_OF_PATTERNS:
		return "check its patterns against nm -C";
	default:
		return "it needs symbols, in the program or in a debug file";
	}
}

static void explain_misses(const struct group *group, GPtrArray *sentences)
{
	for (guint i = 0; i < group->patterns->len; i++) {
		const struct pattern *pattern = group_pattern(group, i);
		bool names_group = pattern->text[0] == '+';
		char *sentence;

		/* A file serves many programs, and what it would exclude need not be in each. */
		if (pattern->excludes && *pattern->origin)
			continue;
		if (pattern->group && !pattern->excludes)
			explain_misses(pattern->group, sentences);
		if (pattern->has_matched)
			continue;
		sentence = g_strdup_printf("%sthe %s '%s' matches no function; %s", pattern->origin,
					   names_group ? "group" : "pattern",
					   pattern->text + names_group, advice_for(pattern));
		if (g_ptr_array_find_with_equal_func(sentences, sentence, g_str_equal, NULL))
			g_free(sentence);
		else
			g_ptr_array_add(sentences, sentence);
	}
}

char **selection_explain_misses(const struct selection *selection)
{
	GPtrArray *sentences = g_ptr_array_new();

	explain_misses(selection->request, sentences);
	if (!sentences->len && !selection->has_chosen)
		g_ptr_array_add(
			sentences,
			g_strdup(
				"every function that matches is excluded too; narrow the patterns that start with !"));
	g_ptr_array_add(sentences, NULL);
	return (char **)g_ptr_array_free(sentences, FALSE);
}

static void list_group(FILE *out, const struct group *group)
{
	fprintf(out, "  %-12s ", group->name);
	if (group->description)
		utf8_print_safely(out, group->description);
	for (guint i = 0; !group->description && i < group->patterns->len; i++) {
		fputs(i ? ", " : "", out);
		utf8_print_safely(out, group_pattern(group, i)->text);
	}
	fputc('\n', out);
}

int selection_list_groups(FILE *out, const char *group_file)
{
	g_autoptr(GPtrArray) groups = groups_new();
	int err = group_file_load(groups, group_file);

	for (guint i = 0; i < groups->len; i++)
		list_group(out, groups->pdata[i]);
	return err;
}
