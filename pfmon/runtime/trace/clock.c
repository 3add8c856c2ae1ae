// SPDX-License-Identifier: MIT
#include <sys/param.h>

#include "runtime/base/thread.h"
#include "runtime/trace/clock.h"
#include "runtime/trace/entry.h"

#define NR_TRIES 3

/* A rate holds for a part of the time over which it was measured, up to a limit. */
#define LIFE_DIVISOR 2
#define MAX_LIFE_NS  1000000

/* Over longer times, the clock may have been slewed or the machine suspended. */
#define MAX_BASE_NS 100000000

/* The tightest of a few, since any may be interrupted. */
static bool compare_clocks(void *data)
{
	struct clock_point *point = data;
	uint64_t best = UINT64_MAX;

	for (int i = 0; i < NR_TRIES; i++) {
		uint64_t before = clock_ticks(), ns = runtime_now(), gap = clock_ticks() - before;

		if (gap < best) {
			best = gap;
			*point = (struct clock_point){ before + gap / 2, ns };
		}
	}
	return true;
}

uint64_t trace_clock_set(struct trace_clock *clock)
{
	uint64_t ns, ticks;

	clock->life = 0;
	trace_call_out(compare_clocks, &clock->set);
	ns = clock->set.ns - clock->base.ns;
	ticks = clock->set.ticks - clock->base.ticks;
	if (ns > MAX_BASE_NS || (int64_t)ticks <= 0) {
		clock->base = clock->set;
	} else if (ns) {
		clock->rate = (ns << CLOCK_RATE_SHIFT) / ticks;
		clock->life = MIN(ticks / LIFE_DIVISOR, ticks * MAX_LIFE_NS / ns);
	}
	return clock->set.ns;
}
