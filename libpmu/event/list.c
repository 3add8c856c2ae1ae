// SPDX-License-Identifier: MIT
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <pmu/pmu.h>

#include "base/error.h"
#include "event/list.h"

#define SEPARATORS ", \t\r\n"

static int measure_name(const char *name, size_t *len)
{
	bool in_terms = false;

	for (*len = 0; name[*len] && (in_terms || !strchr(SEPARATORS, name[*len])); ++*len)
		in_terms ^= name[*len] == '/';
	if (in_terms)
		return pmui_fail(-EINVAL, "event '%.200s' lacks its closing '/'", name);
	if (*len > PMUI_MAX_NAME)
		return pmui_fail(-EINVAL, "event '%.40s...' is longer than %d characters", name,
				 PMUI_MAX_NAME);
	return 0;
}

static int add_name(struct pmui_list *list, char **text)
{
	size_t len;
	int err;

	if (list->nr == PMUI_MAX_EVENTS)
		return pmui_fail(-E2BIG, "too many events: a session takes at most %d",
				 PMUI_MAX_EVENTS);
	err = measure_name(*text, &len);
	if (err)
		return err;
	list->names[list->nr++] = *text;
	*text += len;
	if (**text)
		*(*text)++ = '\0';
	return 0;
}

int pmui_list_split(struct pmui_list *list, const char *text)
{
	char *rest;
	int err = 0;

	list->nr = 0;
	list->text = rest = strdup(text);
	/* Each name takes a character and a separator. */
	list->names = calloc(strnlen(text, 2UL * PMUI_MAX_EVENTS) / 2 + 1, sizeof(*list->names));
	if (!list->text || !list->names)
		return pmui_fail_memory();

	while (!err && *(rest += strspn(rest, SEPARATORS)))
		err = add_name(list, &rest);
	if (!err && !list->nr)
		return pmui_fail(-EINVAL, "the event list is empty; name an event, such as cycles");
	return err;
}

void pmui_list_release(struct pmui_list *list)
{
	free(list->names);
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
