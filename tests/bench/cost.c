// SPDX-License-Identifier: MIT
#include <err.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cost.h"
#include "report.h"

struct cost cost_of(const char *const *argv)
{
	posix_spawn_file_actions_t actions;
	struct rusage usage;
	double start;
	int status;
	pid_t pid;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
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

struct cost median(struct cost *costs, size_t nr)
{
	qsort(costs, nr, sizeof(*costs), compare_times);
	return costs[nr / 2];
}
