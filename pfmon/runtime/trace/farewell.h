/* SPDX-License-Identifier: MIT */
/* Lets the collector have a last look at memory that is about to go.  It keeps errno. */
#ifndef PFMON_RUNTIME_TRACE_FAREWELL_H
#define PFMON_RUNTIME_TRACE_FAREWELL_H

#include <stdbool.h>
#include <stddef.h>

#include "runtime/trace/settings.h"

static inline bool farewells_are_wanted(void)
{
	return trace_settings.flags & PLAN_FAREWELLS;
}

/* Outside runtime_enter().  It passes over small ranges, and any that come too often. */
void farewell(const void *start, size_t length);

#endif /* PFMON_RUNTIME_TRACE_FAREWELL_H */
