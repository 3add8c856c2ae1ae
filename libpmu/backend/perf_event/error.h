/* SPDX-License-Identifier: MIT */
/* perf_event_open() gives one errno for many causes.  This finds the real one. */
#ifndef PMUI_BACKEND_PERF_EVENT_ERROR_H
#define PMUI_BACKEND_PERF_EVENT_ERROR_H

#include "backend/perf_event/group.h"

/* Whether @err from the kernel means that the PMU has no such event. */
bool pmui_perf_is_unsupported(int err);

/* Explains why opening @event failed with @err, and returns the library's errno for that. */
int pmui_perf_fail(int err, const struct perf_event_attr *event, const struct pmui_target *target);

#endif
