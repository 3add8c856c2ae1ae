// SPDX-License-Identifier: MIT
/*
 * pfmon on this machine: its start-up beside perf stat's, and its growth with the
 * number of threads.  Both tools and the workloads are on PATH.
 */
#include <stdio.h>

#include "cost.h"
#include "report.h"

#define NR_STARTS 101
#define NR_CROWDS 5

/* In turns, so that both meet the same conditions. */
static void measure_start_up(void)
{
	static const char *const ours[] = { "pfmon", "-e", "task-clock,page-faults", "true", NULL };
	static const char *const perfs[] = { "perf", "stat", "-e", "task-clock,page-faults",
					     "true", NULL };
	struct cost pfmon[NR_STARTS], perf[NR_STARTS];

	for (int i = 0; i < NR_STARTS; i++) {
		pfmon[i] = cost_of(ours);
		perf[i] = cost_of(perfs);
	}
	report("Counting true, us", median(pfmon, NR_STARTS).us, median(perf, NR_STARTS).us, 0.25,
	       true);
	report("Counting true, peak KiB", median(pfmon, NR_STARTS).kib, median(perf, NR_STARTS).kib,
	       0.35, true);
}

static struct cost crowd_cost(const char *mode, int nr_threads)
{
	char count[16];
	const char *const argv[] = { "pfmon",	     mode,  "-e", "task-clock,page-faults",
				     "many-threads", count, NULL };
	struct cost costs[NR_CROWDS];

	snprintf(count, sizeof(count), "%d", nr_threads);
	for (int i = 0; i < NR_CROWDS; i++)
		costs[i] = cost_of(argv);
	return median(costs, NR_CROWDS);
}

/* The peer is a tenth as many threads.  Linear is 10 times; the rest allows for caches. */
static void measure_growth(const char *mode, const char *name)
{
	struct cost fewer = crowd_cost(mode, 100);
	char work[64];

	for (int nr = 1000; nr <= 10000; nr *= 10) {
		struct cost more = crowd_cost(mode, nr);

		snprintf(work, sizeof(work), "%d threads %s, against a tenth: us", nr, name);
		report(work, more.us, fewer.us, 13, true);
		snprintf(work, sizeof(work), "%d threads %s, against a tenth: peak KiB", nr, name);
		report(work, more.kib, fewer.kib, 13, true);
		fewer = more;
	}
}

int main(void)
{
	measure_start_up();
	measure_growth("--aggregate-results", "summed");
	measure_growth("--per-thread", "apart");
	return 0;
}
