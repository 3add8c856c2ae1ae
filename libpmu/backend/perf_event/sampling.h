/* SPDX-License-Identifier: MIT */
/* What to ask of perf_event for a sampler's settings, and what it cannot do. */
#ifndef PMUI_BACKEND_PERF_EVENT_SAMPLING_H
#define PMUI_BACKEND_PERF_EVENT_SAMPLING_H

#include "backend/perf_event/group.h"

/* Fills in what all the events of a group that samples have in common. */
int pmui_perf_sampling_prepare(struct perf_event_attr *common, const struct pmui_request *request,
			       bool has_companions);

/* Gives @attr the period of @event. */
int pmui_perf_sampling_set_period(struct perf_event_attr *attr, const struct pmui_request *request,
				  const struct pmui_event *event);

/* As pmui_perf_fail(), for an event that may have a period. */
int pmui_perf_sampling_fail(int err, const struct perf_event_attr *attr,
			    const struct pmui_target *target);

#endif
