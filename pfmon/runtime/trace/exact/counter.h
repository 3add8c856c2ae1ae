/* SPDX-License-Identifier: MIT */
/* What each thread counts with, and how other threads take pages away from its hooks. */
#ifndef PFMON_RUNTIME_TRACE_EXACT_COUNTER_H
#define PFMON_RUNTIME_TRACE_EXACT_COUNTER_H

#include <sys/types.h>

#include "runtime/base/thread.h"
#include "runtime/hooks/abi.h"

#define MAX_POSTPONED 8192

struct postponed {
	uintptr_t address;
	uint32_t access;
	uint32_t nr;
};

/* It is never unmapped, but goes to a later thread.  The child of a fork finds it zeroed. */
struct counter {
	struct exact_gate gate;
	struct exact_table *table;
	struct counter *next;
	uint32_t nr_used;      /* of the table's sums */
	uint32_t nr_hashed;    /* accesses that went to the hashed half */
	uint32_t nr_postponed; /* by signal handlers that found the tracer busy */
	pid_t leaver;	       /* its thread, once that has begun to exit */
	struct postponed postponed[MAX_POSTPONED];
};

/* One with an empty table, which the collector has mapped.  NULL, and told, on failure. */
struct counter *counter_open(struct runtime_thread *thread);

/* Lets the hooks add to the direct @sum, until the area at its page changes. */
void counter_arm(struct exact_sum *sum);

static inline void counter_disarm(struct exact_sum *sum)
{
	__atomic_fetch_or(&sum->tag, EXACT_DISARMED, __ATOMIC_SEQ_CST);
}

#endif /* PFMON_RUNTIME_TRACE_EXACT_COUNTER_H */
