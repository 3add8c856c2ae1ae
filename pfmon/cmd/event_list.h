/* SPDX-License-Identifier: MIT */
/* Finds the events in a list where libpmu does, for options that give each event something. */
#ifndef PFMON_CMD_EVENT_LIST_H
#define PFMON_CMD_EVENT_LIST_H

#include <stddef.h>

/* The first event in @list.  If there is none, this is the list's end, and *@length is 0. */
const char *event_list_next(const char *list, size_t *length);

size_t event_list_count(const char *list);

#endif /* PFMON_CMD_EVENT_LIST_H */
