// SPDX-License-Identifier: MIT
/*
 * Bipartite matching by augmenting paths.  A greedy pass is not enough, since
 * the masks of two events can overlap without one containing the other.
 */
#include <stdbool.h>

#include "base/encoding.h"
#include "base/error.h"
#include "solver/solver.h"

#define NR_COUNTERS 64
#define BIT(n)	    (UINT64_C(1) << (n))

struct matching {
	struct pmui_placement *holder[NR_COUNTERS];
	uint64_t available;
	uint64_t taken;
	uint64_t visited; /* by the search for the current event */
};

static void seat(struct matching *matching, struct pmui_placement *event, int counter)
{
	matching->holder[counter] = event;
	matching->taken |= BIT(counter);
	event->counter = counter;
}

/* Fixed counters go first, because they serve nobody else. */
static int preferred(uint64_t counters)
{
	uint64_t fixed = counters & ~PMUI_GENERAL_COUNTERS;

	return __builtin_ctzll(fixed ? fixed : counters);
}

/* NOLINTNEXTLINE(misc-no-recursion): each level visits another of the 64 counters. */
static bool place(struct matching *matching, struct pmui_placement *event)
{
	uint64_t usable = event->allowed & matching->available;

	if (usable & ~matching->taken) {
		seat(matching, event, preferred(usable & ~matching->taken));
		return true;
	}
	while (usable & ~matching->visited) {
		int counter = preferred(usable & ~matching->visited);

		matching->visited |= BIT(counter);
		if (place(matching, matching->holder[counter])) {
			seat(matching, event, counter);
			return true;
		}
	}
	return false;
}

static int fail_busy(size_t nr, uint64_t available)
{
	return pmui_fail(-EBUSY,
			 "too few free counters: %zu needed at once, %d general and %d fixed free",
			 nr, __builtin_popcountll(available & PMUI_GENERAL_COUNTERS),
			 __builtin_popcountll(available & ~PMUI_GENERAL_COUNTERS));
}

int pmui_solve(struct pmui_placement *placements, size_t nr, uint64_t available, size_t *misfit)
{
	struct matching matching = { .available = available };

	for (size_t i = 0; i < nr; i++) {
		matching.visited = 0;
		placements[i].set = 0;
		if (!place(&matching, &placements[i])) {
			*misfit = i;
			return fail_busy(nr, available);
		}
	}
	return 0;
}
