/* SPDX-License-Identifier: MIT */
/* The syntax of event lists. */
#ifndef PMUI_EVENT_LIST_H
#define PMUI_EVENT_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <strings.h>

#define PMUI_MAX_EVENTS 1024
#define PMUI_MAX_NAME	255

#define pmui_fail_too_many_events() \
	pmui_fail(-E2BIG, "too many events: a session takes at most %d", PMUI_MAX_EVENTS)

struct pmui_list_item {
	const char *name;
	uint32_t levels;	/* from "{...}:u"; 0 if its group names none */
	unsigned int group;	/* which "{...}" it is in, from 1; or 0 */
	unsigned int partition; /* the number of ';' before it */
};

struct pmui_list {
	char *text; /* holds the names */
	struct pmui_list_item *items;
	size_t nr;
};

/*
 * Splits at commas, semicolons, braces and white space, except between the
 * slashes of "pmu/a=1,b=2/".  Release @list whatever the result.
 */
int pmui_list_split(struct pmui_list *list, const char *text);
void pmui_list_release(struct pmui_list *list);

static inline bool pmui_name_is_breakpoint(const char *name)
{
	return !strncasecmp(name, "mem:", 4);
}

/* Cuts ":u", ":k" and the like off @name, and returns their levels; 0 if there are none. */
uint32_t pmui_name_cut_levels(char *name);

#endif
