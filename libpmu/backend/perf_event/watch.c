// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "backend/perf_event/error.h"
#include "backend/perf_event/ring.h"
#include "backend/perf_event/spread.h"
#include "backend/perf_event/watch.h"
#include "base/error.h"

struct pmui_watch {
	struct perf_event_attr attr;
	struct pmui_perf_group group;
	struct pmui_spread *spread;
};

static int set_up(struct pmui_watch *watch, const struct pmui_request *request)
{
	const struct pmui_cpus *cpus = &request->topology->online;
	struct pmui_target target = pmui_spread_target(&request->target, cpus);
	struct perf_event_attr *attr = &watch->attr;
	int err;

	*attr = pmui_perf_dummy;
	pmui_perf_ring_prepare(attr);
	attr->task = 1;
	if (request->sampler->settings.flags & PMU_SAMPLING_TASKS)
		attr->comm = attr->comm_exec = attr->mmap = attr->mmap2 = 1;
	if (pmui_perf_group_init(&watch->group, &target, 1))
		return pmui_fail_memory();
	err = pmui_perf_group_add(&watch->group, attr);
	if (err)
		return pmui_perf_fail(err, attr, &request->target);
	err = pmui_spread_open(&watch->spread, request, cpus, &watch->group, attr, NULL);
	if (err)
		return err;
	err = pmui_spread_enable(watch->spread, true);
	return err ? pmui_fail_system(err, "watch for threads and mappings") : 0;
}

int pmui_watch_open(struct pmui_watch **watchp, const struct pmui_request *request)
{
	struct pmui_watch *watch = calloc(1, sizeof(*watch));
	int err = watch ? set_up(watch, request) : pmui_fail_memory();

	if (err)
		pmui_watch_close(watch);
	else
		*watchp = watch;
	return err;
}

void pmui_watch_close(struct pmui_watch *watch)
{
	if (!watch)
		return;
	pmui_spread_release(watch->spread);
	pmui_perf_group_release(&watch->group);
	free(watch);
}

void pmui_watch_read(struct pmui_watch *watch)
{
	if (watch)
		pmui_spread_read(watch->spread);
}
