/* SPDX-License-Identifier: MIT */
/* The events that can be counted here. */
#ifndef PFMON_CMD_LIST_H
#define PFMON_CMD_LIST_H

#include <stdio.h>

/* Prints the names that match @pattern, in any letter case; all of them if it is NULL. */
int list_events(FILE *out, const char *pattern);

#endif /* PFMON_CMD_LIST_H */
