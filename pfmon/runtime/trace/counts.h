/* SPDX-License-Identifier: MIT */
/*
 * The events of -e, less the tracer's share.  The counters are read as a hook begins and
 * as it ends, and only what lies between two hooks is the program's.  From that goes what
 * it takes to leave one hook and reach the next, as measured with an empty function.
 */
#ifndef PFMON_RUNTIME_TRACE_COUNTS_H
#define PFMON_RUNTIME_TRACE_COUNTS_H

#include "runtime/base/thread.h"

/* All zeroes if nothing is counted. */
struct trace_counts {
	size_t nr;
	struct pmui_ring_count *program; /* as of the last pause */
	struct pmui_ring_count *paused, *resumed;
	uint64_t *shares;
};

/* These two call libraries, and the others go through trace_call_out() themselves. */
bool trace_counts_open(struct trace_counts *counts);
void trace_counts_close(struct trace_counts *counts);

void trace_counts_pause(struct trace_counts *counts);
void trace_counts_resume(struct trace_counts *counts);

#endif /* PFMON_RUNTIME_TRACE_COUNTS_H */
