/* SPDX-License-Identifier: MIT */
/* Which rule or missing capability made perf_event_open() refuse, and the smallest fix. */
#ifndef PMUI_BACKEND_PERF_EVENT_DENIAL_H
#define PMUI_BACKEND_PERF_EVENT_DENIAL_H

#include "backend/perf_event/group.h"

/* Explains why @event is not permitted on @target, and returns -EACCES. */
int pmui_perf_fail_denied(const struct perf_event_attr *event, const struct pmui_target *target);

#endif
