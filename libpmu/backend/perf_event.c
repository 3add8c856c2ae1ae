// SPDX-License-Identifier: MIT
/*
 * Counting through perf_event_open().  A group cannot span PMUs, so an instance
 * has a lane for its software events and one for each core type.
 */
#include <stdlib.h>

#include "backend/perf_error.h"
#include "backend/perf_time.h"
#include "backend/perf_trial.h"
#include "base/error.h"

#define NOT_A_MEMBER (-1)

struct entry {
	struct pmui_reading *reading;
	size_t item;
	int member; /* its place in the group */
};

struct lane {
	const struct pmui_core_type *core; /* NULL for software events */
	size_t type;
	struct pmui_perf_group group;
	struct perf_event_attr *members;
	struct entry *entries; /* the events that it reports on, even those that its type lacks */
	size_t nr_entries;
};

/*
 * Lanes start in order, and stop and are read in reverse.  So the hardware
 * counts little of our own work, and a lane's time lies within that of the
 * lanes before it.
 */
struct perf {
	struct pmui_instance instance;
	size_t nr_lanes;
	size_t first_hardware;
	struct lane lanes[1 + PMUI_MAX_CORE_TYPES];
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

static struct perf_event_attr make_attr(const struct pmui_event *event, size_t type)
{
	const struct pmui_encoding *encoding = &event->encodings[type];

	return (struct perf_event_attr){
		.type = encoding->perf_type,
		.config = encoding->config[0],
		.config1 = encoding->config[1],
		.config2 = encoding->config[2],
		.exclude_user = !(event->levels & PMU_LEVEL_USER),
		.exclude_kernel = !(event->levels & PMU_LEVEL_KERNEL),
		.exclude_hv = !(event->levels & PMU_LEVEL_KERNEL),
	};
}

static size_t count_items(const struct pmui_request *request, bool hardware)
{
	size_t nr = 0;

	for (size_t i = 0; i < request->nr_items; i++)
		nr += pmui_event_is_hardware(request->items[i].event) == hardware;
	return nr;
}

/* The first @nr of @lane's members do not run together: finds the first that is too many. */
static int fail_crowded(const struct lane *lane, const struct pmui_request *request, size_t nr,
			size_t *culprit)
{
	int fit = pmui_perf_trial_count(lane->core, request->target.cpu, lane->members, nr - 1,
					PMUI_TRIAL_RUNS);

	if (fit < 0)
		return fit;
	for (size_t i = 0; i < lane->nr_entries; i++)
		if (lane->entries[i].member == fit)
			*culprit = lane->entries[i].item;
	return pmui_fail(-EBUSY, "too few free counters: %zu needed at once, %d fit on %s; %s",
			 count_items(request, true), fit, lane->core->name, PMUI_BUSY_FIX);
}

static int add_item(struct lane *lane, const struct pmui_request *request, size_t item,
		    size_t *culprit)
{
	const struct pmui_event *event = request->items[item].event;
	struct perf_event_attr *attr = &lane->members[lane->group.nr];
	struct entry *entry = &lane->entries[lane->nr_entries++];
	int err;

	*entry = (struct entry){ &request->items[item].readings[lane->type], item, NOT_A_MEMBER };
	if (!event->encodings[lane->type].valid)
		return 0;
	*attr = make_attr(event, lane->type);
	entry->member = (int)lane->group.nr;
	err = pmui_perf_group_add(&lane->group, attr);
	if (!err)
		return 0;

	if (lane->core && err == -EINVAL && !pmui_perf_try_alone(attr, &request->target))
		return fail_crowded(lane, request, lane->group.nr + 1, culprit);
	entry->member = NOT_A_MEMBER;
	if (lane->core && request->topology->nr_types > 1 && pmui_perf_is_unsupported(err))
		return 0;
	*culprit = item;
	return pmui_perf_fail(err, attr, &request->target);
}

static int verify_lane(const struct lane *lane, const struct pmui_request *request, size_t *culprit)
{
	int ret;

	if (!lane->core || !lane->group.nr)
		return 0;
	ret = pmui_perf_trial(lane->core, request->target.cpu, lane->members, lane->group.nr);
	if (ret < 0)
		return ret;
	return ret == PMUI_TRIAL_RUNS ? 0 : fail_crowded(lane, request, lane->group.nr, culprit);
}

/*
 * A CPU that goes offline leaves no trace but to break up its groups, so each
 * needs a second member.  This also keeps time where the type lacks every event.
 */
static int add_sentinel(struct lane *lane, const struct pmui_target *target)
{
	int err;

	if (target->cpu < 0 || lane->group.nr > 1)
		return 0;
	err = pmui_perf_group_add(&lane->group, &pmui_perf_dummy);
	return err ? pmui_perf_fail(err, &pmui_perf_dummy, target) : 0;
}

static int add_lane(struct perf *perf, const struct pmui_request *request,
		    const struct pmui_core_type *core, size_t *culprit)
{
	struct lane *lane = &perf->lanes[perf->nr_lanes++];
	int err;

	lane->core = core;
	lane->type = core ? core - request->topology->types : 0;
	lane->members = calloc(request->nr_items, sizeof(*lane->members));
	lane->entries = calloc(request->nr_items, sizeof(*lane->entries));
	err = pmui_perf_group_init(&lane->group, &request->target, request->nr_items + 1);
	if (err || !lane->members || !lane->entries)
		return pmui_fail_memory();

	for (size_t item = 0; !err && item < request->nr_items; item++)
		if (pmui_event_is_hardware(request->items[item].event) == !!core)
			err = add_item(lane, request, item, culprit);
	if (!err)
		err = verify_lane(lane, request, culprit);
	return err ? err : add_sentinel(lane, &request->target);
}

/* Hardware lanes all have the same entries, in the same order. */
static int check_each_has_a_lane(const struct perf *perf, size_t *culprit)
{
	const struct lane *first = &perf->lanes[perf->first_hardware];

	for (size_t i = 0; i < first->nr_entries; i++) {
		bool found = false;

		for (const struct lane *lane = first; lane < perf->lanes + perf->nr_lanes; lane++)
			found |= lane->entries[i].member != NOT_A_MEMBER;
		if (!found) {
			*culprit = first->entries[i].item;
			return pmui_fail(-EOPNOTSUPP, "no core type of this machine has it; "
						      "'pfmon -l' lists its events");
		}
	}
	return 0;
}

static int add_lanes(struct perf *perf, const struct pmui_request *request, size_t *culprit)
{
	const struct pmui_topology *topology = request->topology;
	int err = 0;

	if (count_items(request, false))
		err = add_lane(perf, request, NULL, culprit);
	perf->first_hardware = perf->nr_lanes;
	if (!count_items(request, true))
		return err;

	for (size_t type = 0; !err && type < topology->nr_types; type++)
		if (pmui_target_meets(&request->target, &topology->types[type]))
			err = add_lane(perf, request, &topology->types[type], culprit);
	return err || request->target.cpu >= 0 ? err : check_each_has_a_lane(perf, culprit);
}

static void perf_close(struct pmui_instance *instance)
{
	struct perf *perf = to_perf(instance);

	for (size_t i = 0; i < perf->nr_lanes; i++) {
		pmui_perf_group_release(&perf->lanes[i].group);
		free(perf->lanes[i].entries);
		free(perf->lanes[i].members);
	}
	free(perf);
}

static int perf_open(struct pmui_instance **instance, const struct pmui_request *request,
		     size_t *culprit)
{
	struct perf *perf = calloc(1, sizeof(*perf));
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

	for (size_t i = 0; !err && i < perf->nr_lanes; i++)
		err = pmui_perf_group_enable(&perf->lanes[i].group, true);
	return err ? pmui_fail_system(err, "start the counters") : 0;
}

static int perf_stop(struct pmui_instance *instance)
{
	struct perf *perf = to_perf(instance);
	int err = 0;

	for (size_t i = perf->nr_lanes; !err && i--;)
		err = pmui_perf_group_enable(&perf->lanes[i].group, false);
	return err ? pmui_fail_system(err, "stop the counters") : 0;
}

static void report_lane(const struct lane *lane, uint64_t enabled_ns)
{
	const struct pmui_perf_values *latest = lane->group.latest;
	uint32_t flags = PMUI_READING_PRESENT | (lane->group.severed ? PMUI_READING_SEVERED : 0);

	for (size_t i = 0; i < lane->nr_entries; i++) {
		const struct entry *entry = &lane->entries[i];
		bool lacking = entry->member == NOT_A_MEMBER;

		*entry->reading = (struct pmui_reading){
			.value = lacking ? 0 : latest->values[entry->member],
			.enabled_ns = enabled_ns,
			.running_ns = lacking ? 0 : latest->running_ns,
			.flags = flags | (lacking ? PMUI_READING_LACKING : 0),
		};
	}
}

static void report_hardware(const struct lane *lanes, size_t nr)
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
		report_lane(&lanes[i], on_type_ns[i]);
}

static int perf_read(struct pmui_instance *instance)
{
	struct perf *perf = to_perf(instance);
	size_t first = perf->first_hardware;

	for (size_t i = perf->nr_lanes; i--;) {
		int err = pmui_perf_group_read(&perf->lanes[i].group);

		if (err)
			return pmui_fail_system(err, "read the counters");
	}
	if (first)
		report_lane(&perf->lanes[0], perf->lanes[0].group.latest->enabled_ns);
	if (perf->nr_lanes > first)
		report_hardware(&perf->lanes[first], perf->nr_lanes - first);
	return 0;
}

const struct pmui_backend pmui_perf_event_backend = {
	.id = PMU_BACKEND_PERF_EVENT,
	.probe = perf_probe,
	.takes = perf_takes,
	.type_counters = pmui_perf_type_counters,
	.open = perf_open,
	.close = perf_close,
	.start = perf_start,
	.stop = perf_stop,
	.read = perf_read,
};
