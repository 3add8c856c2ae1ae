/* SPDX-License-Identifier: MIT */
/*
 * The kernel checks a group against an empty PMU, so beside a watchdog one can
 * open and never run.  Only running it tells.
 */
#ifndef PMUI_BACKEND_PERF_EVENT_TRIAL_H
#define PMUI_BACKEND_PERF_EVENT_TRIAL_H

#include "backend/perf_event/group.h"

/* From worst to best. */
enum pmui_trial_result {
	PMUI_TRIAL_TOO_LARGE, /* even for an empty PMU */
	PMUI_TRIAL_STARVED,   /* others hold the counters */
	PMUI_TRIAL_RUNS,
};

/*
 * Runs @events as a group for a moment, on @cpu or, if that is -1, on a thread
 * on one of @type's CPUs.  Returns an enum pmui_trial_result, which is no better
 * than @enough, or -errno.
 */
int pmui_perf_trial(const struct pmui_core_type *type, int cpu,
		    const struct perf_event_attr *events, size_t nr, enum pmui_trial_result enough);

int pmui_perf_target_counters(const struct pmui_topology *topology, size_t type,
			      const struct pmui_target *target, struct pmui_counters *counters);
int pmui_perf_type_counters(const struct pmui_topology *topology, size_t type,
			    struct pmui_counters *counters);

#endif
