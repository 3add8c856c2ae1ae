/* SPDX-License-Identifier: MIT */
/* Assigns events to sets and counters.  It does no I/O. */
#ifndef PMUI_SOLVER_SOLVER_H
#define PMUI_SOLVER_SOLVER_H

#include <stddef.h>

#include "base/demand.h"
#include "base/placement.h"

struct pmui_entrant {
	struct pmui_demand on[PMUI_MAX_CORE_TYPES];
	unsigned int group; /* events with the same number share a set; 0 is no group */
};

/* A set must fit on every core type, but may use different counters on each. */
struct pmui_problem {
	const struct pmui_entrant *events;
	size_t nr_events; /* from 1 to 16383 */
	size_t nr_types;
	uint64_t available[PMUI_MAX_CORE_TYPES];
};

struct pmui_solution {
	/* The caller's arrays, with an entry for each event. */
	struct pmui_placement *placements;
	bool *in_conflict;

	size_t nr_sets; /* numbered in the order of their first events */
	bool is_fewest; /* false if the search for fewer sets was cut short */
};

/*
 * Places the events in the fewest sets.  If one set can hold them, one it is.
 * Otherwise `in_conflict` marks events that cannot all be counted at once, but
 * could without any one of them.
 *
 * -EBUSY if a group, or a lone event, fits in no set; `in_conflict` then marks
 * such events within it.  Only -ENOMEM sets the error message.
 */
int pmui_solve(const struct pmui_problem *problem, struct pmui_solution *solution);

#endif
