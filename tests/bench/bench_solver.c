// SPDX-License-Identifier: MIT
/*
 * The solver alone, on this machine: the slowest of many seeded problems that
 * are harder than real ones, on 8 general and 3 fixed counters.
 */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "report.h"
#include "solver/solver.h"

#define MAX_EVENTS  640
#define NR_PROBLEMS 40
#define NR_RUNS	    5

#define GROUPS	  1
#define TWO_TYPES 2

static struct pmui_entrant events[MAX_EVENTS];

static struct pmui_demand random_demand(unsigned int *seed)
{
	static const uint64_t masks[] = {
		0xff, 0xff, 0xff, 0x0f, 0x0f, 0x0f, 0xfe, 0x1000000ff, 0x2000000ff,
	};

	return (struct pmui_demand){ .counters = masks[rand_r(seed) % 9] };
}

static void make_events(size_t nr, unsigned int seed)
{
	bool groups = seed & GROUPS;
	unsigned int group = 0, left = 0;

	for (size_t i = 0; i < nr; i++, left--) {
		if (!left) {
			left = 1 + rand_r(&seed) % 4;
			group++;
		}
		events[i] = (struct pmui_entrant){
			.on = { random_demand(&seed), random_demand(&seed) },
			.group = groups ? group : 0,
		};
		/* Off-core events, at most one in a group. */
		if (left == 1 && rand_r(&seed) % 4 == 0) {
			events[i].on[0].extra_regs = 0x3;
			events[i].on[0].extra_value = rand_r(&seed) % 32;
		}
	}
}

static double microseconds_to_solve(size_t nr, unsigned int seed, size_t *nr_unproven)
{
	static struct pmui_placement placements[MAX_EVENTS];
	static bool in_conflict[MAX_EVENTS];
	struct pmui_solution solution = { .placements = placements, .in_conflict = in_conflict };
	const struct pmui_problem problem = {
		.events = events,
		.nr_events = nr,
		.nr_types = seed & TWO_TYPES ? 2 : 1,
		.available = { 0x7000000ff, 0x70000003f },
	};
	double least = INFINITY;

	make_events(nr, seed);
	for (int run = 0; run < NR_RUNS; run++) {
		double start = now_ns();

		if (pmui_solve(&problem, &solution))
			errx(1, "problem %u has no solution", seed);
		least = fmin(least, now_ns() - start);
	}
	*nr_unproven += !solution.is_fewest;
	return least / 1000;
}

static void measure(size_t nr, double target)
{
	size_t nr_unproven = 0;
	double slowest = 0;
	char work[64];

	for (unsigned int seed = 0; seed < NR_PROBLEMS; seed++)
		slowest = fmax(slowest, microseconds_to_solve(nr, seed, &nr_unproven));

	snprintf(work, sizeof(work), "Solving %zu events, us (%zu of %d cut short)", nr,
		 nr_unproven, NR_PROBLEMS);
	report(work, slowest, NAN, target, false);
}

int main(void)
{
	measure(64, 1000);
	measure(640, 50000);
	return 0;
}
