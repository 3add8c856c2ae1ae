// SPDX-License-Identifier: MIT
/*
 * What counting adds to a context switch: a sched_yield() round trip between
 * two SCHED_FIFO tasks, of which one is monitored, less the same unmonitored.
 * The program starts before the module is loaded, and loads it itself.
 */
#include <err.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest.h"

static void yield(void *unused)
{
	sched_yield();
}

static void set_policy(int policy)
{
	const struct sched_param param = { .sched_priority = policy == SCHED_FIFO };

	if (sched_setscheduler(0, policy, &param))
		err(1, "sched_setscheduler");
}

static double round_trip(void)
{
	double cost;
	pid_t partner;

	set_policy(SCHED_FIFO);
	partner = fork();
	if (!partner)
		for (;;)
			sched_yield();

	cost = instructions_per_call(yield, NULL);
	kill(partner, SIGKILL);
	waitpid(partner, NULL, 0);
	set_policy(SCHED_OTHER);
	return cost;
}

static double monitored_by_module(int nr_events)
{
	struct pmu_session *session = start_module(nr_events, 0);
	double cost = round_trip();

	pmu_session_close(session);
	return cost;
}

static double monitored_by_perf(int nr_events)
{
	double cost;
	int fds[4];

	start_perf(fds, nr_events, false);
	cost = round_trip();
	stop_perf(fds, nr_events);
	/* Perf takes its hook out of the scheduler a second after its last event. */
	sleep(2);
	return cost;
}

/* A round trip is two switches. */
static double beside_a_monitored_sleeper(bool module)
{
	pid_t sleeper = fork();
	double cost;
	int fds[4];

	if (!sleeper) {
		if (module)
			start_module(4, 0);
		else
			start_perf(fds, 4, false);
		raise(SIGSTOP);
		_exit(0);
	}
	if (waitpid(sleeper, &fds[0], WUNTRACED) < 0 || !WIFSTOPPED(fds[0]))
		errx(1, "the sleeper failed");

	cost = round_trip();
	kill(sleeper, SIGKILL);
	waitpid(sleeper, NULL, 0);
	sleep(2);
	return cost;
}

/* What 4 events add, for comparing one machine with another. */
static int print_cost_on_last_cpu(void)
{
	cpu_set_t last;
	double bare;

	CPU_ZERO(&last);
	CPU_SET(sysconf(_SC_NPROCESSORS_ONLN) - 1, &last);
	if (sched_setaffinity(0, sizeof(last), &last))
		err(1, "sched_setaffinity");
	bare = round_trip();
	load_module("driver=pmuv3");
	printf("%.0f\n", monitored_by_module(4) - bare);
	return 0;
}

static int compare_with_perf(void)
{
	double bare = round_trip();
	double perf1 = monitored_by_perf(1) - bare;
	double perf4 = monitored_by_perf(4) - bare;
	double perf_others = (beside_a_monitored_sleeper(false) - bare) / 2;

	load_module("driver=pmuv3");
	report("Added to a switch out and in, 1 event", monitored_by_module(1) - bare, perf1, 0.15,
	       true);
	report("Added to a switch out and in, 4 events", monitored_by_module(4) - bare, perf4, 0.10,
	       true);
	report("Added to a switch between unmonitored tasks",
	       (beside_a_monitored_sleeper(true) - bare) / 2, perf_others, 20, false);

	load_module("driver=hosted");
	report("Added to a switch by the hosted driver, 1 event", monitored_by_module(1) - bare,
	       perf1, 0.40, true);
	report("Added to a switch by the hosted driver, 4 events", monitored_by_module(4) - bare,
	       perf4, 0.45, true);
	return 0;
}

int main(int argc, char **argv)
{
	return argc > 1 ? print_cost_on_last_cpu() : compare_with_perf();
}
