/* SPDX-License-Identifier: MIT */
/* The known names nearest to a misspelt one.  Private to event/. */
#ifndef PMUI_EVENT_SUGGEST_H
#define PMUI_EVENT_SUGGEST_H

#include "base/error.h"
#include "base/topology.h"

struct pmui_nearest {
	const char *typed;
	size_t distance; /* of the best so far; at first, the most that is of any use */
	size_t nr;
	char names[PMUI_MESSAGE_SIZE / 2]; /* "'a' or 'b'" */
};

struct pmui_nearest pmui_nearest_to(const char *typed);

/* A visitor of names, whose @data is a struct pmui_nearest. */
int pmui_nearest_consider(const char *name, void *data);

/* Fails with -ENOENT and the events nearest to @name. */
int pmui_fail_unknown_event(const char *name, const struct pmui_topology *topology);

/* The same among the tracepoints alone, which needs no libpfm4. */
int pmui_fail_unknown_tracepoint(const char *name, const struct pmui_topology *topology);

#endif
