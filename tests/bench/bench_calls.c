// SPDX-License-Identifier: MIT
/*
 * What libpmu's calls cost a thread that counts itself, beside perf_event's raw
 * system calls.  The program starts before the module is loaded.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <math.h>
#include <pmu/region.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "guest.h"

#define MAX_EVENTS 4

/* What libpmu's reads give besides the values. */
#define WITH_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

struct costs {
	double start_and_stop;
	double read;
};

static struct pmu_count counts[MAX_EVENTS];

static void check(bool ok)
{
	if (!ok)
		errx(1, "a call failed or a count is not exact: %s", pmu_error_message());
}

static void nothing(void *unused)
{
}

/* Less the measuring loop, but with the passing of the arguments and the call. */
static double cost_of(void (*operation)(void *arg), void *arg)
{
	return instructions_per_call(operation, arg) - instructions_per_call(nothing, NULL);
}

static void perf_start_and_stop(void *leader)
{
	ioctl(*(int *)leader, PERF_EVENT_IOC_ENABLE, 0);
	ioctl(*(int *)leader, PERF_EVENT_IOC_DISABLE, 0);
}

static void perf_read(void *leader)
{
	if (read(*(int *)leader, counts, sizeof(counts)) <= 0)
		err(1, "read");
}

static struct costs perf_costs(int nr_events, uint64_t read_format)
{
	int fds[MAX_EVENTS];
	struct costs costs;

	start_perf_as(fds, nr_events, false, read_format);
	costs.read = cost_of(perf_read, fds);
	costs.start_and_stop = cost_of(perf_start_and_stop, fds);
	stop_perf(fds, nr_events);
	return costs;
}

static void session_start_and_stop(void *session)
{
	pmu_session_start(session);
	pmu_session_stop(session);
}

static void session_read(void *session)
{
	pmu_session_read(session, counts, MAX_EVENTS);
}

static struct costs session_costs(struct pmu_session *session)
{
	struct costs costs;

	costs.read = cost_of(session_read, session);
	costs.start_and_stop = cost_of(session_start_and_stop, session);
	check(!pmu_session_start(session) && !pmu_session_stop(session));
	check(!pmu_session_read(session, counts, MAX_EVENTS));
	check(counts->status == PMU_STATUS_EXACT && counts->value);
	pmu_session_close(session);
	return costs;
}

static void (*volatile region_work)(void *arg) = nothing;

/* Both call something twice, so that both have a stack frame. */
static void without_region(void *arg)
{
	region_work(arg);
	region_work(arg);
}

static void with_idle_region(void *arg)
{
	pmu_region_begin("idle");
	region_work(arg);
	pmu_region_end("idle");
	region_work(arg);
}

/* A target below 1 is a share of the peer's cost. */
static void report_row(const char *work, int nr_events, double value, double peer, double target)
{
	char title[64];

	snprintf(title, sizeof(title), "%s, %d event%s", work, nr_events, nr_events > 1 ? "s" : "");
	report(title, value, peer, target, isnan(target) || target < 1);
}

static void allow_perf_user_access(void)
{
	FILE *file = fopen("/proc/sys/kernel/perf_user_access", "we");

	if (!file || fputs("1\n", file) < 0 || fclose(file))
		err(1, "kernel.perf_user_access");
}

int main(void)
{
	static const struct {
		int nr_events;
		double start_and_stop, read, fast_read;
	} targets[] = { { 1, 0.45, 0.60, 80 }, { 4, 0.33, 0.55, 200 } };
	struct costs perf[2], ungrouped = perf_costs(1, WITH_TIMES);

	for (int i = 0; i < 2; i++)
		perf[i] = perf_costs(targets[i].nr_events, WITH_TIMES | PERF_FORMAT_GROUP);

	load_module("");
	for (int i = 0; i < 2; i++) {
		int nr = targets[i].nr_events;
		struct costs ours = session_costs(start_module(nr, 0));

		report_row("Start and stop", nr, ours.start_and_stop, perf[i].start_and_stop,
			   targets[i].start_and_stop);
		report_row("Read by system call", nr, ours.read, perf[i].read, targets[i].read);
		if (nr == 1)
			report("The same against a read of no group", ours.read, ungrouped.read,
			       NAN, true);
	}

	load_module("user_reads=1");
	for (int i = 0; i < 2; i++) {
		int nr = targets[i].nr_events;
		struct costs ours = session_costs(start_module(nr, 0));

		report_row("Read through the module's page", nr, ours.read, perf[i].read,
			   targets[i].fast_read);
		report_row("Start and stop with that page", nr, ours.start_and_stop,
			   perf[i].start_and_stop, NAN);
	}

	allow_perf_user_access();
	for (int i = 0; i < 2; i++) {
		int nr = targets[i].nr_events;

		report_row("Read through perf_event's page", nr,
			   session_costs(start_session(PMU_BACKEND_PERF_EVENT, nr, 0)).read,
			   perf[i].read, targets[i].fast_read);
	}

	report("An idle region, begin and end",
	       cost_of(with_idle_region, NULL) - cost_of(without_region, NULL), NAN, 10, false);
	return 0;
}
