/* SPDX-License-Identifier: MIT */
/* The syntax of event lists. */
#ifndef PMUI_EVENT_LIST_H
#define PMUI_EVENT_LIST_H

#include <stddef.h>
#include <stdint.h>

#define PMUI_MAX_EVENTS 1024
#define PMUI_MAX_NAME	255

struct pmui_list {
	char *text; /* holds the names */
	char **names;
	size_t nr;
};

/*
 * Splits at commas and white space, except between the slashes of
 * "pmu/a=1,b=2/".  Release @list whatever the result.
 */
int pmui_list_split(struct pmui_list *list, const char *text);
void pmui_list_release(struct pmui_list *list);

/* Cuts ":u", ":k" and the like off @name, and returns their levels; 0 if there are none. */
uint32_t pmui_name_cut_levels(char *name);

#endif
