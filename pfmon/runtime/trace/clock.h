/* SPDX-License-Identifier: MIT */
/*
 * CLOCK_MONOTONIC at half the cost, and with no library: the processor's own counter, which
 * each thread sets by the real clock at least every millisecond.  The two differ by some
 * tens of nanoseconds, and this one may step back by as much.
 */
#ifndef PFMON_RUNTIME_TRACE_CLOCK_H
#define PFMON_RUNTIME_TRACE_CLOCK_H

#include <stdint.h>

#define CLOCK_RATE_SHIFT 32

struct clock_point {
	uint64_t ticks;
	uint64_t ns;
};

/* Starts as all zeroes. */
struct trace_clock {
	struct clock_point set;
	uint64_t life;		 /* in ticks since @set */
	uint64_t rate;		 /* nanoseconds a tick, shifted left */
	struct clock_point base; /* since when the rate is being measured */
};

static inline uint64_t clock_ticks(void)
{
#ifdef __x86_64__
	return __builtin_ia32_rdtsc();
#else
	uint64_t ticks;

	__asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
	return ticks;
#endif
}

/* Returns the time. */
uint64_t trace_clock_set(struct trace_clock *clock);

static inline uint64_t trace_clock_read(struct trace_clock *clock)
{
	uint64_t age = clock_ticks() - clock->set.ticks;

	if (__builtin_expect(age >= clock->life, 0))
		return trace_clock_set(clock);
	return clock->set.ns + (age * clock->rate >> CLOCK_RATE_SHIFT);
}

#endif /* PFMON_RUNTIME_TRACE_CLOCK_H */
