// SPDX-License-Identifier: MIT
#include <err.h>
#include <linux/perf_event.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest.h"

/* A batch is short enough that some see no timer tick. */
#define NR_BATCHES 40
#define BATCH	   50

double instructions_per_call(void (*operation)(void *arg), void *arg)
{
	double least = INFINITY;

	for (int batch = 0; batch < NR_BATCHES; batch++) {
		double start = now_ns();

		for (int i = 0; i < BATCH; i++)
			operation(arg);
		least = fmin(least, (now_ns() - start) / BATCH);
	}
	return least;
}

void load_module(const char *parameters)
{
	char command[128];

	snprintf(command, sizeof(command),
		 "rmmod perfmon 2>/dev/null; insmod /lib/modules/perfmon.ko %s", parameters);
	if (system(command)) /* NOLINT(cert-env33-c) */
		errx(1, "cannot load the module");
}

struct pmu_session *start_session(enum pmu_backend backend, int nr_events, uint32_t flags)
{
	const struct pmu_options options = {
		.size = sizeof(options),
		.flags = flags,
		.backend = backend,
	};
	const char *events = nr_events == 1 ? "instructions" :
					      "instructions,cycles,instructions,cycles";
	struct pmu_session *session;

	if (pmu_session_open(&session, events, &options) || pmu_session_start(session))
		errx(1, "%s", pmu_error_message());
	return session;
}

struct pmu_session *start_module(int nr_events, uint32_t flags)
{
	return start_session(PMU_BACKEND_PERFMON, nr_events, flags);
}

void start_perf_as(int *fds, int nr_events, bool inherit, uint64_t read_format)
{
	for (int i = 0; i < nr_events; i++) {
		struct perf_event_attr attr = {
			.size = sizeof(attr),
			.type = PERF_TYPE_HARDWARE,
			.config = i % 2 ? PERF_COUNT_HW_CPU_CYCLES : PERF_COUNT_HW_INSTRUCTIONS,
			.read_format = read_format,
			.inherit = inherit,
			.exclude_kernel = 1,
		};

		fds[i] = (int)syscall(SYS_perf_event_open, &attr, 0, -1, i ? fds[0] : -1, 0);
		if (fds[i] < 0)
			err(1, "perf_event_open");
	}
}

void start_perf(int *fds, int nr_events, bool inherit)
{
	start_perf_as(fds, nr_events, inherit, 0);
}

void stop_perf(const int *fds, int nr_events)
{
	while (nr_events--)
		close(fds[nr_events]);
}
