// SPDX-License-Identifier: MIT
/* Reading task-clock, which every machine has: by libpmu, a raw read() and PAPI_read(). */
#include <dlfcn.h>
#include <err.h>
#include <linux/perf_event.h>
#include <math.h>
#include <papi.h>
#include <perfmon/pfmlib.h>
#include <pmu/pmu.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "report.h"

/* The readers take turns in short batches, so that a busy machine slows them alike. */
#define NR_BATCHES 1000
#define BATCH	   200

static struct pmu_session *session;
static int fd, event_set = PAPI_NULL;

static void start_libpmu(void)
{
	const struct pmu_options options = { .size = sizeof(options),
					     .backend = PMU_BACKEND_PERF_EVENT };

	if (pmu_session_open(&session, "task-clock", &options) || pmu_session_start(session))
		errx(1, "%s", pmu_error_message());
}

/* The cheapest read that there is: no group, and no times. */
static void start_raw(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.exclude_kernel = 1,
	};

	fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	if (fd < 0)
		err(1, "perf_event_open");
}

typedef pfm_err_t get_pmu_info_fn(pfm_pmu_t pmu, pfm_pmu_info_t *info);

static bool knows_this_cpu(get_pmu_info_fn *get_info)
{
	for (pfm_pmu_t pmu = PFM_PMU_NONE; pmu < PFM_PMU_MAX; pmu++) {
		pfm_pmu_info_t info = { .size = sizeof(info) };

		if (get_info(pmu, &info) == PFM_SUCCESS && info.is_present &&
		    info.type == PFM_PMU_TYPE_CORE && strcmp(info.name, "ix86arch") != 0)
			return true;
	}
	return false;
}

/*
 * On a CPU that libpfm4 does not know, PAPI refuses even software events.  There
 * this presents the kernel's generic events as the core's.  PAPI_read() never calls it.
 */
pfm_err_t pfm_get_pmu_info(pfm_pmu_t pmu, pfm_pmu_info_t *output)
{
	get_pmu_info_fn *get_info = dlsym(RTLD_NEXT, "pfm_get_pmu_info");
	pfm_err_t ret = get_info(pmu, output);

	if (ret == PFM_SUCCESS && pmu == PFM_PMU_PERF_EVENT && !knows_this_cpu(get_info)) {
		output->type = PFM_PMU_TYPE_CORE;
		output->num_cntrs = 1;
	}
	return ret;
}

static void start_papi(void)
{
	int ret = PAPI_library_init(PAPI_VER_CURRENT);

	if (ret == PAPI_VER_CURRENT)
		ret = PAPI_create_eventset(&event_set);
	if (ret == PAPI_OK)
		ret = PAPI_add_named_event(event_set, "perf::TASK-CLOCK");
	if (ret == PAPI_OK)
		ret = PAPI_start(event_set);
	if (ret != PAPI_OK)
		errx(1, "PAPI cannot count perf::TASK-CLOCK: %s", PAPI_strerror(ret));
}

/* Each of these reads a batch, and returns the last value, or 0 after a failure. */
static uint64_t read_libpmu(void)
{
	struct pmu_count count;

	for (int i = 0; i < BATCH; i++)
		if (pmu_session_read(session, &count, 1))
			return 0;
	return count.value;
}

static uint64_t read_raw(void)
{
	uint64_t value;

	for (int i = 0; i < BATCH; i++)
		if (read(fd, &value, sizeof(value)) != sizeof(value))
			return 0;
	return value;
}

static uint64_t read_papi(void)
{
	long long value;

	for (int i = 0; i < BATCH; i++)
		if (PAPI_read(event_set, &value) != PAPI_OK)
			return 0;
	return value;
}

struct reader {
	const char *name;
	uint64_t (*read_batch)(void);
	uint64_t latest;
	double least_ns;
};

static void take_turn(struct reader *reader)
{
	double start = now_ns();
	uint64_t value = reader->read_batch();

	reader->least_ns = fmin(reader->least_ns, (now_ns() - start) / BATCH);
	if (value <= reader->latest)
		errx(1, "%s does not count", reader->name);
	reader->latest = value;
}

int main(void)
{
	struct reader ours = { "libpmu", read_libpmu, 0, INFINITY };
	struct reader raw = { "read()", read_raw, 0, INFINITY };
	struct reader papi = { "PAPI", read_papi, 0, INFINITY };

	start_libpmu();
	start_raw();
	start_papi();
	for (int batch = 0; batch < NR_BATCHES; batch++) {
		take_turn(&ours);
		take_turn(&raw);
		take_turn(&papi);
	}
	report("A read on perf_event against read(), ns", ours.least_ns, raw.least_ns, 1.1, true);
	report("A read on perf_event against PAPI_read(), ns", ours.least_ns, papi.least_ns, 1,
	       true);
	return 0;
}
