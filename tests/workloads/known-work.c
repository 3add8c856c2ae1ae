// SPDX-License-Identifier: MIT
/*
 * known-work instructions|faults AMOUNT [alone|threads|forks|exec]
 *
 * Retires AMOUNT user instructions (a multiple of 1000) or takes AMOUNT page
 * faults: once, or else once in each of four threads, forks, or forks that
 * exec.  Everything else that it does is the same for amounts with as many
 * digits, so the difference between two runs is known exactly.
 */
#include <err.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/faults.h"
#include "support/loop.h"

#define NR_WORKERS 4

struct work {
	void (*perform)(uint64_t amount);
	uint64_t amount;
	char **argv;
};

/* Joining takes more or fewer instructions depending on who comes first, so nobody joins. */
static void exit_thread(void)
{
	syscall(SYS_exit, 0);
}

static void *run_thread(void *data)
{
	const struct work *work = data;

	work->perform(work->amount);
	exit_thread();
	return NULL;
}

static void run_threads(struct work *work)
{
	pthread_t thread;

	for (int i = 0; i < NR_WORKERS; i++)
		if (pthread_create(&thread, NULL, run_thread, work))
			errx(1, "cannot create a thread");
	exit_thread();
}

static void run_child(const struct work *work, bool exec)
{
	if (exec) {
		execl("/proc/self/exe", work->argv[0], work->argv[1], work->argv[2], NULL);
		err(1, "exec");
	}
	work->perform(work->amount);
	_exit(0);
}

static void run_children(const struct work *work, bool exec)
{
	int status;

	for (int i = 0; i < NR_WORKERS; i++)
		if (!fork())
			run_child(work, exec);
	for (int i = 0; i < NR_WORKERS; i++)
		if (wait(&status) < 0 || status)
			errx(1, "a child failed");
}

int main(int argc, char **argv)
{
	const char *shape = argc > 3 ? argv[3] : "alone";
	static struct work work; /* it outlives the first thread */

	if (argc < 3)
		errx(2, "usage: known-work instructions|faults AMOUNT [alone|threads|forks|exec]");
	work.perform = strcmp(argv[1], "faults") ? loop_instructions : touch_new_pages;
	work.amount = strtoull(argv[2], NULL, 10);
	work.argv = argv;

	if (!strcmp(shape, "alone"))
		work.perform(work.amount);
	else if (!strcmp(shape, "threads"))
		run_threads(&work);
	else if (!strcmp(shape, "forks") || !strcmp(shape, "exec"))
		run_children(&work, !strcmp(shape, "exec"));
	else
		errx(2, "unknown shape '%s'", shape);
	return 0;
}
