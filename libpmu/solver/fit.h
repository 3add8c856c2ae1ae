/* SPDX-License-Identifier: MIT */
/* One set of events on the counters.  Private to solver/. */
#ifndef PMUI_SOLVER_FIT_H
#define PMUI_SOLVER_FIT_H

#include <pmu/pmu.h>

#include "solver/solver.h"

/*
 * Whether the @nr events numbered in @members can count at once.  If so, and
 * unless @placements is NULL, fills in their counters.
 */
bool pmui_fit(const struct pmui_problem *problem, const size_t *members, size_t nr,
	      struct pmui_placement *placements);

/* The counters that could be @demand's own.  A pair also needs the one after. */
static inline uint64_t pmui_fit_usable(const struct pmui_demand *demand, uint64_t available)
{
	return demand->counters & available & (demand->pair ? available >> 1 : UINT64_MAX);
}

/* Fixed counters are the least use to anyone else, so they go first. */
static inline unsigned int pmui_fit_preferred(uint64_t counters)
{
	uint64_t fixed = counters >> PMU_COUNTER_FIXED << PMU_COUNTER_FIXED;

	return __builtin_ctzll(fixed ? fixed : counters);
}

#endif
