/* SPDX-License-Identifier: MIT */
#ifndef PFMON_RUNTIME_TRACE_INSTANCE_H
#define PFMON_RUNTIME_TRACE_INSTANCE_H

#include "protocol/instance.h"
#include "runtime/trace/frames.h"

/*
 * Appends to the @size bytes of @results of the call that is being pushed, and returns how
 * many more there are: up to INSTANCE_MAX_ROOM.  As fetch_run(), it never faults.
 */
size_t instance_fetch(const struct trace_frames *frames, void *results, size_t size);

#endif /* PFMON_RUNTIME_TRACE_INSTANCE_H */
