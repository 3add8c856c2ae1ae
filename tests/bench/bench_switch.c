// SPDX-License-Identifier: MIT
/*
 * What counting adds to a context switch: a sched_yield() round trip between
 * two SCHED_FIFO tasks, of which one is monitored, less the same unmonitored.
 * The program starts before the module is loaded, and loads it itself.
 */
#include <err.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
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

int main(void)
{
	double bare = round_trip();
	double perf1 = monitored_by_perf(1) - bare;
	double perf4 = monitored_by_perf(4) - bare;
	double perf_others = (beside_a_monitored_sleeper(false) - bare) / 2;

	if (system("insmod /lib/modules/perfmon.ko")) /* NOLINT(cert-env33-c) */
		errx(1, "cannot load the module");

	report("Added to a switch out and in, 1 event", monitored_by_module(1) - bare, perf1, 0.15,
	       true);
	report("Added to a switch out and in, 4 events", monitored_by_module(4) - bare, perf4, 0.10,
	       true);
	report("Added to a switch between unmonitored tasks",
	       (beside_a_monitored_sleeper(true) - bare) / 2, perf_others, 20, false);
	return 0;
}
