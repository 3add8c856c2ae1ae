// SPDX-License-Identifier: MIT
/* Counting through perf_event_open().  The kernel places the events, and rotates the sets. */
#include <stdlib.h>
#include <unistd.h>

#include "backend/perf_event/error.h"
#include "backend/perf_event/tap.h"
#include "backend/perf_event/time.h"
#include "backend/perf_event/trial.h"
#include "base/error.h"

/*
 * The lanes are the clocks, if any; the devices; the software events; and each set
 * on each core type.  They start in that order, and stop and are read in reverse.
 * So the hardware counts little of our own work, and a lane's time lies within
 * that of the lanes before it.
 */
struct perf {
	struct pmui_instance instance;
	bool started;
	size_t nr_clocks;
	size_t first_hardware;
	size_t nr_types; /* those that the target meets */
	size_t nr_lanes;
	struct pmui_lane lanes[];
};

static struct perf *to_perf(struct pmui_instance *instance)
{
	return (struct perf *)instance;
}

static int perf_probe(void)
{
	const struct pmui_target self = { .cpu = -1 };
	int err = pmui_perf_try_alone(&pmui_perf_dummy, &self);

	return err ? pmui_perf_fail(err, &pmui_perf_dummy, &self) : 0;
}

static bool perf_takes(const struct pmui_event *event)
{
	return true;
}

static bool has_software(const struct pmui_request *request)
{
	for (size_t i = 0; i < request->nr_items; i++)
		if (!pmui_event_is_hardware(request->items[i].event) &&
		    !request->items[i].event->nr_devices)
			return true;
	return false;
}

/*
 * Once sets take turns, their own times cannot tell waiting for a turn from
 * being on another core type.  A clock is a group that needs no counter and
 * runs only while the thread is on one CPU.
 */
static bool needs_clocks(const struct pmui_request *request)
{
	return request->nr_sets > 1 && request->topology->nr_types > 1 && request->target.cpu < 0;
}

static int add_clock(struct perf *perf, const struct pmui_request *request, size_t type, int cpu)
{
	struct pmui_lane *clock = &perf->lanes[perf->nr_lanes++];
	struct pmui_target target = request->target;
	int err;

	target.cpu = cpu;
	target.tid = target.tid ? target.tid : gettid();
	clock->type = type;
	perf->nr_clocks++;
	if (pmui_perf_group_init(&clock->group, &target, 1))
		return pmui_fail_memory();
	err = pmui_perf_group_add(&clock->group, &pmui_perf_dummy);
	return err ? pmui_perf_fail(err, &pmui_perf_dummy, &request->target) : 0;
}

static int add_clocks(struct perf *perf, const struct pmui_request *request)
{
	int err = 0;

	for (size_t type = 0; type < request->topology->nr_types; type++)
		pmui_cpus_for_each(cpu, &request->topology->types[type].cpus)
			if (!err)
				err = add_clock(perf, request, type, cpu);
	return err;
}

static int add_devices(struct perf *perf, const struct pmui_request *request,
		       const struct pmui_event *event, size_t *culprit)
{
	int err = 0;

	for (size_t i = 0; !err && i < event->nr_devices; i++) {
		const struct pmui_device *device = &event->devices[i];

		if (device->is_shared && !pmui_cpus_has(&device->cpus, request->target.cpu))
			continue;
		perf->lanes[perf->nr_lanes] = (struct pmui_lane){ .device = device,
								  .event = event };
		err = pmui_lane_open(&perf->lanes[perf->nr_lanes++], request, culprit);
	}
	return err;
}

/* A set's lanes all have the same entries, in the same order. */
static int check_each_has_a_lane(const struct pmui_lane *lanes, size_t nr, size_t *culprit)
{
	for (size_t i = 0; i < lanes->nr_entries; i++) {
		bool found = false;

		for (size_t lane = 0; lane < nr; lane++)
			found |= lanes[lane].entries[i].member != PMUI_NOT_A_MEMBER;
		if (!found) {
			*culprit = lanes->entries[i].item;
			return pmui_fail(-EOPNOTSUPP, "no core type of this machine has it; "
						      "'pfmon -l' lists its events");
		}
	}
	return 0;
}

static int add_set(struct perf *perf, const struct pmui_request *request, size_t set,
		   size_t *culprit)
{
	const struct pmui_topology *topology = request->topology;
	struct pmui_lane *first = &perf->lanes[perf->nr_lanes];
	int err = 0;

	perf->nr_types = 0;
	for (size_t type = 0; !err && type < topology->nr_types; type++) {
		if (!pmui_target_meets(&request->target, &topology->types[type]))
			continue;
		first[perf->nr_types++] = (struct pmui_lane){ .core = &topology->types[type],
							      .type = type,
							      .set = set };
		err = pmui_lane_open(&perf->lanes[perf->nr_lanes++], request, culprit);
	}
	if (err || request->target.cpu >= 0)
		return err;
	return check_each_has_a_lane(first, perf->nr_types, culprit);
}

static int add_lanes(struct perf *perf, const struct pmui_request *request, size_t *culprit)
{
	int err = needs_clocks(request) ? add_clocks(perf, request) : 0;

	for (size_t i = 0; !err && i < request->nr_items; i++)
		err = add_devices(perf, request, request->items[i].event, culprit);
	if (!err && has_software(request))
		err = pmui_lane_open(&perf->lanes[perf->nr_lanes++], request, culprit);
	perf->first_hardware = perf->nr_lanes;
	for (size_t set = 0; !err && set < request->nr_sets; set++)
		err = add_set(perf, request, set, culprit);
	return err;
}

static void perf_close(struct pmui_instance *instance)
{
	struct perf *perf = to_perf(instance);

	for (size_t i = 0; i < perf->nr_lanes; i++)
		pmui_lane_release(&perf->lanes[i]);
	free(perf);
}

static size_t max_lanes(const struct pmui_request *request)
{
	size_t nr = 1 + request->nr_sets * request->topology->nr_types;

	for (size_t i = 0; i < request->nr_items; i++)
		nr += request->items[i].event->nr_devices;
	return nr + (needs_clocks(request) ? pmui_cpus_count(&request->topology->online) : 0);
}

static int perf_open(struct pmui_instance **instance, const struct pmui_request *request,
		     size_t *culprit)
{
	struct perf *perf = calloc(1, sizeof(*perf) + max_lanes(request) * sizeof(*perf->lanes));
	int err;

	if (!perf)
		return pmui_fail_memory();
	perf->instance.backend = &pmui_perf_event_backend;
	err = add_lanes(perf, request, culprit);
	if (err)
		perf_close(&perf->instance);
	else
		*instance = &perf->instance;
	return err;
}

static int perf_start(struct pmui_instance *instance)
{
	struct perf *perf = to_perf(instance);
	int err = 0;

	perf->started = true;
	for (size_t i = 0; !err && i < perf->nr_lanes; i++)
		err = pmui_lane_enable(&perf->lanes[i], true);
	return err ? pmui_fail_system(err, "start the counters") : 0;
}

static int perf_stop(struct pmui_instance *instance)
{
	struct perf *perf = to_perf(instance);
	int err = 0;

	perf->started = false;
	for (size_t i = perf->nr_lanes; !err && i--;)
		err = pmui_lane_enable(&perf->lanes[i], false);
	return err ? pmui_fail_system(err, "stop the counters") : 0;
}

static void report_by_clocks(const struct perf *perf)
{
	uint64_t on_type_ns[PMUI_MAX_CORE_TYPES] = { 0 };

	for (size_t i = 0; i < perf->nr_clocks; i++)
		on_type_ns[perf->lanes[i].type] += perf->lanes[i].group.latest->running_ns;
	for (size_t i = perf->first_hardware; i < perf->nr_lanes; i++)
		pmui_lane_report(&perf->lanes[i], on_type_ns[perf->lanes[i].type]);
}

static void report_set(const struct pmui_lane *lanes, size_t nr)
{
	uint64_t running_ns[PMUI_MAX_CORE_TYPES], on_type_ns[PMUI_MAX_CORE_TYPES];
	uint64_t enabled_ns = 0;

	for (size_t i = 0; i < nr; i++) {
		running_ns[i] = lanes[i].group.latest->running_ns;
		/* While the last group was enabled, so were all. */
		if (lanes[i].group.nr)
			enabled_ns = lanes[i].group.latest->enabled_ns;
	}
	pmui_perf_split_time(enabled_ns, running_ns, on_type_ns, nr);
	for (size_t i = 0; i < nr; i++)
		pmui_lane_report(&lanes[i], on_type_ns[i]);
}

static int perf_read(struct pmui_instance *instance)
{
	struct perf *perf = to_perf(instance);

	for (size_t i = perf->nr_lanes; i--;) {
		int err = pmui_lane_read(&perf->lanes[i]);

		if (err)
			return pmui_fail_system(err, "read the counters");
		pmui_lane_revive(&perf->lanes[i], perf->started);
		pmui_lane_clear(&perf->lanes[i]);
	}
	for (size_t i = perf->nr_clocks; i < perf->first_hardware; i++)
		pmui_lane_report(&perf->lanes[i], perf->lanes[i].group.latest->enabled_ns);

	if (perf->nr_clocks)
		report_by_clocks(perf);
	else
		for (size_t i = perf->first_hardware; i < perf->nr_lanes; i += perf->nr_types)
			report_set(&perf->lanes[i], perf->nr_types);
	return 0;
}

/* Several sets or core types have several clocks, which only the full read can reconcile. */
static bool perf_tap(struct pmui_instance *instance, struct pmui_taps *taps)
{
	struct perf *perf = to_perf(instance);

	if (perf->first_hardware > 1 || perf->nr_lanes > perf->first_hardware + 1)
		return false;
	if (perf->first_hardware && !pmui_perf_tap_open(&taps->software, perf->lanes))
		return false;
	return perf->nr_lanes == perf->first_hardware ||
	       pmui_perf_tap_open(&taps->hardware, &perf->lanes[perf->first_hardware]);
}

const struct pmui_backend pmui_perf_event_backend = {
	.id = PMU_BACKEND_PERF_EVENT,
	.counters_are_costly = true,
	.probe = perf_probe,
	.takes = perf_takes,
	.target_counters = pmui_perf_target_counters,
	.type_counters = pmui_perf_type_counters,
	.open = perf_open,
	.close = perf_close,
	.start = perf_start,
	.stop = perf_stop,
	.read = perf_read,
	.tap = perf_tap,
};
