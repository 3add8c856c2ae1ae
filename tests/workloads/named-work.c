// SPDX-License-Identifier: MIT
/*
 * Usage: named-work STEP...
 *
 * Takes the steps in order, and prints the error of each call that fails.
 *
 *	+NAME  -NAME	begin and end a region
 *	!NAME=VALUE	a mark
 *	faults=N	take N page faults
 *	loop=N		retire N instructions
 *	times=N		take the remaining steps N times
 *	threads=N	take the remaining steps on N new threads
 *	worker=N	take N page faults on a new thread
 *	fork		take the remaining steps in a child, and then in the parent
 *	raw-fork	the same, with no fork handlers
 *	signals		make marks in a signal handler from now on
 *	scribble	overwrite the ring
 *	kill-parent	kill pfmon
 *	children	print how many children there are to wait for
 *	crash
 */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>

#include <pmu/pmu.h>

#include "support/faults.h"
#include "support/loop.h"

static void *take_steps(void *steps);

static void check(int err)
{
	if (err)
		printf("%s: %s\n", strerrorname_np(-err), pmu_error_message());
}

static void mark(const char *step)
{
	const char *equals = strrchr(step, '=');

	check(pmu_mark(strndupa(step, equals - step), strtoll(equals + 1, NULL, 0)));
}

static void on_threads(long nr, void *(*run)(void *), void *data)
{
	pthread_t threads[nr + 1];

	for (long i = 0; i < nr; i++)
		if (pthread_create(&threads[i], NULL, run, data))
			errx(1, "cannot create a thread");
	for (long i = 0; i < nr; i++)
		pthread_join(threads[i], NULL);
}

static void *take_faults(void *nr)
{
	touch_new_pages(*(long *)nr);
	return NULL;
}

static void in_child(pid_t (*split)(void), char **steps)
{
	int status;

	fflush(stdout);
	if (!split()) {
		take_steps(steps);
		exit(0);
	}
	if (wait(&status) < 0 || status)
		errx(1, "the child failed");
}

static void on_alarm(int signal)
{
	pmu_mark("signal", 0); /* NOLINT(bugprone-signal-handler) */
}

static void start_signals(void)
{
	on_alarm(0);
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = on_alarm, .sa_flags = SA_RESTART },
		  NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 200 }, { 0, 200 } }, NULL);
}

static void scribble(void)
{
	FILE *maps = fopen("/proc/self/maps", "r");
	char line[512];
	void *ring;

	while (maps && fgets(line, sizeof(line), maps))
		if (strstr(line, "pfmon-ring") && sscanf(line, "%p", &ring) == 1) {
			memset(ring, 0x55, sizeof(uint64_t));
			fflush(stdout);
			_exit(0);
		}
	errx(1, "there is no ring");
}

static void take_step(const char *step, long n, char **rest)
{
	if (*step == '+')
		check(pmu_region_begin(step + 1));
	else if (*step == '-')
		check(pmu_region_end(step + 1));
	else if (*step == '!')
		mark(step + 1);
	else if (strstr(step, "faults="))
		touch_new_pages(n);
	else if (strstr(step, "loop="))
		loop_instructions(n);
	else if (strstr(step, "worker="))
		on_threads(1, take_faults, &n);
	else if (strstr(step, "fork"))
		in_child(*step == 'r' ? _Fork : fork, rest);
	else if (!strcmp(step, "signals"))
		start_signals();
	else if (!strcmp(step, "scribble"))
		scribble();
	else if (!strcmp(step, "kill-parent"))
		kill(getppid(), SIGKILL);
	else if (!strcmp(step, "children"))
		printf("%d children\n", waitpid(-1, NULL, WNOHANG | __WALL) >= 0);
	else if (!strcmp(step, "crash"))
		raise(SIGKILL);
	else
		errx(2, "unknown step '%s'", step);
}

static void *take_steps(void *steps)
{
	for (char **step = steps; *step; step++) {
		long n = strchr(*step, '=') ? strtol(strchr(*step, '=') + 1, NULL, 0) : 0;

		if (!strncmp(*step, "times=", 6)) {
			while (n--)
				take_steps(step + 1);
			break;
		}
		if (!strncmp(*step, "threads=", 8)) {
			on_threads(n, take_steps, step + 1);
			break;
		}
		take_step(*step, n, step + 1);
	}
	return NULL;
}

int main(int argc, char **argv)
{
	take_steps(argv + 1);
	return 0;
}
