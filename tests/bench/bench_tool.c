// SPDX-License-Identifier: MIT
/*
 * pfmon on this machine: its start-up beside perf stat's, and its growth with the
 * number of threads.  Both tools and the workloads are on PATH.
 */
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "report.h"

#define NR_STARTS 101
#define NR_CROWDS 5

struct cost {
	double us;
	double kib; /* the peak of the tool, or of its command if that is higher */
};

static struct cost run(const char *const *argv)
{
	posix_spawn_file_actions_t actions;
	struct rusage usage;
	double start;
	int status;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	start = now_ns();
	if (posix_spawnp(&pid, argv[0], &actions, NULL, (char *const *)argv, environ) ||
	    wait4(pid, &status, 0, &usage) < 0 || status)
		errx(1, "%s %s failed", argv[0], argv[1]);
	posix_spawn_file_actions_destroy(&actions);
	return (struct cost){ (now_ns() - start) / 1000, (double)usage.ru_maxrss };
}

static int compare_times(const void *a, const void *b)
{
	double difference = ((const struct cost *)a)->us - ((const struct cost *)b)->us;

	return (difference > 0) - (difference < 0);
}

static struct cost median(struct cost *costs, size_t nr)
{
	qsort(costs, nr, sizeof(*costs), compare_times);
	return costs[nr / 2];
}

/* In turns, so that both meet the same conditions. */
static void measure_start_up(void)
{
	static const char *const ours[] = { "pfmon", "-e", "task-clock,page-faults", "true", NULL };
	static const char *const perfs[] = { "perf", "stat", "-e", "task-clock,page-faults",
					     "true", NULL };
	struct cost pfmon[NR_STARTS], perf[NR_STARTS];

	for (int i = 0; i < NR_STARTS; i++) {
		pfmon[i] = run(ours);
		perf[i] = run(perfs);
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
		costs[i] = run(argv);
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
