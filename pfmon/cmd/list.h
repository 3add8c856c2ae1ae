/* SPDX-License-Identifier: MIT */
/* The events that can be counted here, or on the model that a configuration names. */
#ifndef PFMON_CMD_LIST_H
#define PFMON_CMD_LIST_H

#include <stdio.h>

#include "count/config.h"

typedef int list_visitor(const struct pmu_event *event, void *data);

/* What stands for the machine in any question about events. */
struct pmu_options list_options(const struct count_config *config);

/*
 * Visits the events whose names match @pattern, in any letter case; all of them if
 * it is NULL.  A visitor reports its own failure.
 */
int list_visit(const struct count_config *config, const char *pattern, list_visitor *visit,
	       void *data);

/* Prints the names of those events. */
int list_events(FILE *out, const struct count_config *config, const char *pattern);

/* Prints a line for each: its name, its source and its description. */
int list_events_in_full(FILE *out, const struct count_config *config, const char *pattern);

#endif /* PFMON_CMD_LIST_H */
