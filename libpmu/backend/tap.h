/* SPDX-License-Identifier: MIT */
/*
 * A tap is a way for a thread to read its own counts that changes no state, and
 * so needs no lock.  It gives exact counts or fails, and leaves judging all
 * others to the full read.  A tap that fails may have written to the counts.
 */
#ifndef PMUI_BACKEND_TAP_H
#define PMUI_BACKEND_TAP_H

#include <stdbool.h>
#include <string.h>

#include <pmu/pmu.h>

#include "base/reading.h"

/* The results pass through the stack, which may be a signal handler's. */
#define PMUI_TAP_MAX_EVENTS 16

enum pmui_tap_kind {
	PMUI_TAP_NONE,
	PMUI_TAP_PERFMON,
	PMUI_TAP_PERF_EVENT,
};

/* The baselines are atomic, and come first because such a load takes no offset on arm64. */
struct pmui_tap_event {
	/* The session fills these in. */
	uint64_t baseline;
	size_t offset;	/* of its count in the caller's array, in bytes */
	bool must_move; /* 0 may mean that the PMU is false */

	/* And the back end these. */
	const struct pmui_reading *readings; /* its item's */
	const volatile void *view;	     /* its own page, if it has one */
	uint64_t spare_bits;		     /* those that its counter lacks of 64 */
};

/* Events that count together. */
struct pmui_tap {
	uint64_t baseline_ns;
	enum pmui_tap_kind kind;
	int fd;
	const volatile void *page; /* NULL if it takes a system call */
	uint64_t *section;	   /* see register.h */
	uint64_t clock_mult;	   /* of perf_event's pages, which never change it */
	size_t nr;
	struct pmui_tap_event events[PMUI_TAP_MAX_EVENTS];
};

struct pmui_taps {
	struct pmui_tap hardware;
	struct pmui_tap software;
};

static __always_inline uint64_t pmui_tap_time(const struct pmui_tap *tap, uint64_t total_ns)
{
	return total_ns - __atomic_load_n(&tap->baseline_ns, __ATOMIC_ACQUIRE);
}

/*
 * The taps take @is_lone, which promises that the session has no other event.  As
 * a constant it takes their loops away.
 */
static __always_inline bool pmui_tap_deliver(const struct pmui_tap_event *event, uint64_t total,
					     uint64_t ns, struct pmu_count *counts, bool is_lone)
{
	struct pmu_count *count = (void *)((char *)counts + (is_lone ? 0 : event->offset));
	uint64_t value = total - __atomic_load_n(&event->baseline, __ATOMIC_ACQUIRE);

	/* Hiding how the address came about lets the compiler pair all the stores. */
	__asm__("" : "+r"(count));
	count->value = count->raw = value;
	count->enabled_ns = count->running_ns = ns;
	/* PMU_STATUS_EXACT, PMU_REASON_NONE and the reserved words. */
	memset(&count->status, 0, sizeof(*count) - offsetof(struct pmu_count, status));
	return __builtin_expect(total != 0, 1) || !event->must_move;
}

/* @mult is nanoseconds for each tick, times 2^32. */
static __always_inline uint64_t pmui_tap_ticks_to_ns(uint64_t ticks, uint64_t mult)
{
	return (unsigned __int128)ticks * mult >> 32;
}

#endif
