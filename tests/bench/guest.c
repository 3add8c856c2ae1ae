// SPDX-License-Identifier: MIT
#include <err.h>
#include <linux/perf_event.h>
#include <math.h>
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

struct pmu_session *start_module(int nr_events, uint32_t flags)
{
	const struct pmu_options options = {
		.size = sizeof(options),
		.flags = flags,
		.backend = PMU_BACKEND_PERFMON,
	};
	const char *events = nr_events == 1 ? "instructions" :
					      "instructions,cycles,instructions,cycles";
	struct pmu_session *session;

	if (pmu_session_open(&session, events, &options) || pmu_session_start(session))
		errx(1, "%s", pmu_error_message());
	return session;
}

void start_perf(int *fds, int nr_events, bool inherit)
{
	for (int i = 0; i < nr_events; i++) {
		struct perf_event_attr attr = {
			.size = sizeof(attr),
			.type = PERF_TYPE_HARDWARE,
			.config = i % 2 ? PERF_COUNT_HW_CPU_CYCLES : PERF_COUNT_HW_INSTRUCTIONS,
			.inherit = inherit,
			.exclude_kernel = 1,
		};

		fds[i] = (int)syscall(SYS_perf_event_open, &attr, 0, -1, i ? fds[0] : -1, 0);
		if (fds[i] < 0)
			err(1, "perf_event_open");
	}
}

void stop_perf(const int *fds, int nr_events)
{
	while (nr_events--)
		close(fds[nr_events]);
}
