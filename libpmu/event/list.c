// SPDX-License-Identifier: MIT
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <pmu/pmu.h>

#include "base/error.h"
#include "event/list.h"

#define SEPARATORS  ", \t\r\n"
#define PUNCTUATION SEPARATORS ";{}"

struct parser {
	struct pmui_list *list;
	const char *text;
	size_t at;
	struct pmui_list_item next; /* where the next name belongs */
	unsigned int nr_groups;
	size_t group_start;
};

/* The slash in "mem:0x1000/8" opens no terms, but that in "mem:0x1000/name=x/" does. */
static bool starts_a_length(const char *name, const char *slash)
{
	return pmui_name_is_breakpoint(name) && slash == strchr(name, '/') &&
	       slash[1 + strcspn(slash + 1, PUNCTUATION ":/=")] != '=';
}

static int measure_name(const char *name, size_t *len)
{
	bool in_terms = false;

	for (*len = 0; name[*len] && (in_terms || !strchr(PUNCTUATION, name[*len])); ++*len)
		in_terms ^= name[*len] == '/' && !starts_a_length(name, name + *len);
	if (in_terms)
		return pmui_fail(-EINVAL, "event '%.200s' lacks its closing '/'", name);
	if (*len > PMUI_MAX_NAME)
		return pmui_fail(-EINVAL, "event '%.40s...' is longer than %d characters", name,
				 PMUI_MAX_NAME);
	return 0;
}

static int add_name(struct parser *parser)
{
	struct pmui_list *list = parser->list;
	size_t len;
	int err;

	if (list->nr == PMUI_MAX_EVENTS)
		return pmui_fail_too_many_events();
	err = measure_name(parser->text + parser->at, &len);
	if (err)
		return err;

	parser->next.name = list->text + parser->at;
	list->items[list->nr++] = parser->next;
	parser->at += len;
	list->text[parser->at] = '\0';
	return 0;
}

static int fail_syntax(const struct parser *parser, const char *problem)
{
	return pmui_fail(-EINVAL, "%s at column %zu of '%.200s'; write a group as {a,b}", problem,
			 parser->at + 1, parser->text);
}

static int open_group(struct parser *parser)
{
	if (parser->next.group)
		return fail_syntax(parser, "a group inside a group");
	parser->next.group = ++parser->nr_groups;
	parser->group_start = parser->list->nr;
	parser->at++;
	return 0;
}

static int close_group(struct parser *parser)
{
	char *suffix = parser->list->text + parser->at + 1;
	size_t len = strcspn(suffix, PUNCTUATION);
	uint32_t levels;

	if (!parser->next.group)
		return fail_syntax(parser, "a '}' without its '{'");
	if (parser->group_start == parser->list->nr)
		return fail_syntax(parser, "an empty group");

	suffix[len] = '\0';
	levels = pmui_name_cut_levels(suffix);
	if (*suffix)
		return fail_syntax(parser, "something other than :u, :k or :uk after the group");
	for (size_t i = parser->group_start; i < parser->list->nr; i++)
		parser->list->items[i].levels = levels;
	parser->next.group = 0;
	parser->at += 1 + len;
	return 0;
}

static int parse_next(struct parser *parser)
{
	switch (parser->text[parser->at]) {
	case '{':
		return open_group(parser);
	case '}':
		return close_group(parser);
	case ';':
		if (parser->next.group)
			return fail_syntax(parser, "a group without its '}'");
		parser->next.partition++;
		parser->at++;
		return 0;
	default:
		return add_name(parser);
	}
}

int pmui_list_split(struct pmui_list *list, const char *text)
{
	struct parser parser = { .list = list, .text = text };
	int err = 0;

	list->nr = 0;
	list->text = strdup(text);
	/* Each name takes a character and a separator. */
	list->items = calloc(strnlen(text, 2UL * PMUI_MAX_EVENTS) / 2 + 1, sizeof(*list->items));
	if (!list->text || !list->items)
		return pmui_fail_memory();

	while (!err && text[parser.at += strspn(text + parser.at, SEPARATORS)])
		err = parse_next(&parser);
	if (!err && parser.next.group)
		return fail_syntax(&parser, "a group without its '}'");
	if (!err && !list->nr)
		return pmui_fail(-EINVAL, "the event list is empty; name an event, such as cycles");
	return err;
}

void pmui_list_release(struct pmui_list *list)
{
	free(list->items);
	free(list->text);
}

static uint32_t parse_levels(const char *letters)
{
	if (letters[strspn(letters, "ukUK")])
		return 0;
	return (strpbrk(letters, "uU") ? PMU_LEVEL_USER : 0) |
	       (strpbrk(letters, "kK") ? PMU_LEVEL_KERNEL : 0);
}

uint32_t pmui_name_cut_levels(char *name)
{
	uint32_t levels = 0;
	char *mark;

	while ((mark = strrchr(name, ':')) && parse_levels(mark + 1)) {
		levels |= parse_levels(mark + 1);
		*mark = '\0';
	}
	/* After "pmu/terms/" the colon is optional. */
	mark = strrchr(name, '/');
	if (mark && parse_levels(mark + 1)) {
		levels |= parse_levels(mark + 1);
		mark[1] = '\0';
	}
	return levels;
}
