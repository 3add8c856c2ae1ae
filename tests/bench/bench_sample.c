// SPDX-License-Identifier: MIT
/*
 * The instructions that one sample takes from the thread that is sampled: the interrupt,
 * the entry in the ring and the next period.  Neither ring is read meanwhile.
 * Both sample cycles, since QEMU's other counters overflow late.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <math.h>
#include <pmu/sample.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "guest.h"
#include "support/loop.h"

#define PERIOD	   100000
#define NR_SAMPLES 2000
#define RING_SIZE  (512UL * 1024)

/* What the module's sample holds, and no more. */
struct perf_sample {
	struct perf_event_header header;
	uint64_t address, ids, time, cpu;
};

static double time_work(void)
{
	double start = now_ns();

	loop_instructions((uint64_t)PERIOD * NR_SAMPLES);
	return now_ns() - start;
}

static double per_sample(double added, size_t nr)
{
	if (nr < NR_SAMPLES * 0.95 || nr > NR_SAMPLES * 1.05)
		errx(1, "%zu samples, where %d were due", nr, NR_SAMPLES);
	return added / (double)nr;
}

static int count_sample(const struct pmu_entry *entry, void *data)
{
	*(size_t *)data += entry->kind == PMU_ENTRY_SAMPLE;
	return 0;
}

static double through_module(const char *parameters, double alone)
{
	const struct pmu_sampling sampling = {
		.size = sizeof(sampling),
		.periods = &(struct pmu_period){ .events = PERIOD },
		.nr_periods = 1,
		.ring_size = RING_SIZE,
	};
	const struct pmu_options options = {
		.size = sizeof(options),
		.backend = PMU_BACKEND_PERFMON,
		.sampling = &sampling,
	};
	struct pmu_session *session;
	size_t nr = 0;
	double sampled;

	load_module(parameters);
	if (pmu_session_open(&session, "cycles:u", &options) || pmu_session_start(session))
		errx(1, "%s", pmu_error_message());
	sampled = time_work();
	if (pmu_session_stop(session) ||
	    pmu_session_drain(session, count_sample, &nr, PMU_DRAIN_ALL))
		errx(1, "%s", pmu_error_message());
	pmu_session_close(session);
	return per_sample(sampled - alone, nr);
}

static double through_perf_event(double alone)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = PERIOD,
		.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
			       PERF_SAMPLE_CPU,
		.exclude_kernel = 1,
	};
	int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	size_t size = RING_SIZE + getpagesize(), nr;
	struct perf_event_mmap_page *page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
						 0);
	double sampled;

	if (fd < 0 || page == MAP_FAILED)
		err(1, "cannot sample through perf_event");
	sampled = time_work();
	nr = page->data_head / sizeof(struct perf_sample);
	munmap(page, size);
	close(fd);
	return per_sample(sampled - alone, nr);
}

int main(void)
{
	double alone = fmin(time_work(), time_work());
	double peer = through_perf_event(alone);

	report("A sample", through_module("driver=pmuv3", alone), peer, 0.8, true);
	report("A sample, hosted", through_module("driver=hosted", alone), peer, 0.8, true);
	return 0;
}
