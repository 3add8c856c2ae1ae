// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <sys/param.h>

#include "backend/perf_event/error.h"
#include "backend/perf_event/lane.h"
#include "backend/perf_event/ring.h"
#include "backend/perf_event/sampling.h"
#include "backend/perf_event/tap.h"
#include "backend/perf_event/trial.h"
#include "base/error.h"

static void encode(struct perf_event_attr *attr, const struct pmui_lane *lane,
		   const struct pmui_event *event)
{
	const struct pmui_encoding *encoding = &event->encodings[lane->type];
	uint32_t levels = event->traits & PMUI_TRAIT_NO_LEVELS ? PMUI_LEVELS_ALL : event->levels;

	attr->type = lane->device ? lane->device->perf_type : encoding->perf_type;
	attr->config = encoding->config[0];
	attr->config1 = encoding->config[1];
	attr->config2 = encoding->config[2];
	attr->bp_type = encoding->bp_type;
	attr->exclude_user = !(levels & PMU_LEVEL_USER);
	attr->exclude_kernel = attr->exclude_hv = !(levels & PMU_LEVEL_KERNEL);
}

static bool belongs(const struct pmui_lane *lane, const struct pmui_item *item)
{
	if (lane->device || item->event->nr_devices)
		return lane->event == item->event;
	if (!pmui_event_is_hardware(item->event))
		return !lane->core;
	return lane->core && item->placement.set == lane->set;
}

static int fail_crowded(const struct pmui_lane *lane)
{
	return pmui_fail(-EBUSY, "too few free counters on %s; " PMUI_BUSY_FIX, lane->core->name);
}

static int add_item(struct pmui_lane *lane, const struct pmui_request *request,
		    const struct perf_event_attr *common, size_t item, size_t *culprit)
{
	const struct pmui_event *event = request->items[item].event;
	struct perf_event_attr *attr = &lane->members[lane->group.nr];
	struct pmui_lane_entry *entry = &lane->entries[lane->nr_entries++];
	int err;

	*entry = (struct pmui_lane_entry){
		.reading = &request->items[item].readings[lane->type],
		.item = item,
		.member = PMUI_NOT_A_MEMBER,
	};
	if (!event->encodings[lane->type].valid)
		return 0;
	*attr = *common;
	encode(attr, lane, event);
	if (lane->events) {
		lane->events[lane->group.nr] = request->items[item].index;
		err = pmui_perf_sampling_set_period(attr, request, event);
		if (err)
			return err;
	}
	if (lane->wants_registers)
		pmui_perf_ask_for_register(attr, lane->core);
	err = pmui_perf_group_add(&lane->group, attr);
	if (!err) {
		entry->member = (int)lane->group.nr - 1;
		return 0;
	}

	if (lane->core && err == -EINVAL && !pmui_perf_try_alone(attr, &request->target))
		return fail_crowded(lane);
	if (lane->core && request->topology->nr_types > 1 && pmui_perf_is_unsupported(err))
		return 0;
	*culprit = item;
	return pmui_perf_sampling_fail(err, attr, &request->target);
}

static int verify(const struct pmui_lane *lane, const struct pmui_target *target)
{
	int ret;

	if (!lane->core || !lane->group.nr)
		return 0;
	ret = pmui_perf_trial(lane->core, target->cpu, lane->members, lane->group.nr,
			      PMUI_TRIAL_RUNS);
	if (ret < 0)
		return ret;
	return ret == PMUI_TRIAL_RUNS ? 0 : fail_crowded(lane);
}

/*
 * A CPU that goes offline leaves no trace but to break up its groups, so each
 * needs a second member.  This also keeps time where the type lacks every event.
 * A device needs none: its driver moves its events to another CPU.
 */
static int add_sentinel(struct pmui_lane *lane, const struct pmui_target *target,
			const struct perf_event_attr *common)
{
	struct perf_event_attr *attr = &lane->members[lane->group.nr];
	int err;

	if (target->cpu < 0 || lane->device || lane->group.nr > 1)
		return 0;
	*attr = pmui_perf_dummy;
	attr->use_clockid = common->use_clockid;
	attr->clockid = common->clockid;
	if (lane->events)
		lane->events[lane->group.nr] = PMUI_NO_EVENT;
	err = pmui_perf_group_add(&lane->group, attr);
	return err ? pmui_perf_fail(err, &pmui_perf_dummy, target) : 0;
}

static const struct pmui_cpus *cpus_of(const struct pmui_lane *lane,
				       const struct pmui_request *request)
{
	return lane->core ? &lane->core->cpus : &request->topology->online;
}

static size_t count_items(const struct pmui_lane *lane, const struct pmui_request *request,
			  bool sampled)
{
	size_t nr = 0;

	for (size_t item = 0; item < request->nr_items; item++)
		nr += belongs(lane, &request->items[item]) &&
		      (request->items[item].event->period != 0) == sampled;
	return nr;
}

/* Makes room for its group, and fills in what the members have in @common. */
static int prepare(struct pmui_lane *lane, const struct pmui_request *request,
		   struct perf_event_attr *common)
{
	size_t nr_sampled = count_items(lane, request, true);
	size_t nr_counted = count_items(lane, request, false);
	size_t nr_sentinels = request->target.cpu >= 0;
	size_t capacity = MAX(nr_sampled + nr_counted + nr_sentinels, 1);
	bool samples = nr_sampled && pmui_cpus_count(cpus_of(lane, request));
	struct pmui_target target = request->target;

	if (samples) {
		target = pmui_spread_target(&target, cpus_of(lane, request));
		lane->events = calloc(capacity, sizeof(*lane->events));
	}
	lane->members = calloc(capacity, sizeof(*lane->members));
	lane->entries = calloc(capacity, sizeof(*lane->entries));
	if (pmui_perf_group_init(&lane->group, &target, capacity) || !lane->members ||
	    !lane->entries || (samples && !lane->events))
		return pmui_fail_memory();
	return samples ? pmui_perf_sampling_prepare(common, request, nr_counted) : 0;
}

int pmui_lane_open(struct pmui_lane *lane, const struct pmui_request *request, size_t *culprit)
{
	struct perf_event_attr common = { 0 };
	int err = prepare(lane, request, &common);

	lane->wants_registers = lane->core && request->topology->nr_types == 1 &&
				pmui_request_suits_registers(request);
	for (size_t item = 0; !err && item < request->nr_items; item++)
		if (belongs(lane, &request->items[item]))
			err = add_item(lane, request, &common, item, culprit);
	if (!err && !request->is_proven)
		err = verify(lane, &request->target);
	if (!err)
		err = add_sentinel(lane, &request->target, &common);
	lane->nr_members = lane->group.nr;
	if (!err && lane->events && lane->nr_members)
		err = pmui_spread_open(&lane->spread, request, cpus_of(lane, request), &lane->group,
				       lane->members, lane->events);
	return err;
}

static void bury(struct pmui_lane *lane)
{
	const struct pmui_perf_values *latest = lane->group.latest;

	for (size_t i = 0; i < lane->nr_entries; i++)
		if (lane->entries[i].member != PMUI_NOT_A_MEMBER)
			lane->entries[i].earlier_value += latest->values[lane->entries[i].member];
	lane->earlier.enabled_ns += latest->enabled_ns;
	lane->earlier.running_ns += latest->running_ns;
	pmui_perf_group_empty(&lane->group);
}

void pmui_lane_revive(struct pmui_lane *lane, bool started)
{
	int err = 0;

	if (lane->group.severed)
		bury(lane);
	if (lane->group.nr || !lane->nr_members)
		return;

	for (size_t i = 0; !err && i < lane->nr_members; i++)
		err = pmui_perf_group_add(&lane->group, &lane->members[i]);
	if (!err && lane->spread)
		err = pmui_spread_reconnect(lane->spread);
	if (!err && started)
		err = pmui_perf_group_enable(&lane->group, true);
	if (err)
		pmui_perf_group_empty(&lane->group);

	/* How long the CPU ran without us is unknown, so any growth marks an interval as partial. */
	lane->earlier.lost_ns++;
}

void pmui_lane_unmap(struct pmui_lane *lane)
{
	for (size_t i = 0; i < lane->nr_entries; i++)
		pmui_page_unmap(&lane->entries[i].page);
}

void pmui_lane_release(struct pmui_lane *lane)
{
	pmui_lane_unmap(lane);
	pmui_spread_release(lane->spread);
	pmui_perf_group_release(&lane->group);
	free(lane->events);
	free(lane->entries);
	free(lane->members);
}

void pmui_lane_clear(const struct pmui_lane *lane)
{
	for (size_t i = 0; i < lane->nr_entries; i++)
		*lane->entries[i].reading = (struct pmui_reading){ .flags = PMUI_READING_PRESENT };
}

void pmui_lane_report(const struct pmui_lane *lane, uint64_t enabled_ns)
{
	const struct pmui_perf_values *latest = lane->group.latest;
	uint64_t throttled_ns = lane->spread ? pmui_spread_throttled_ns(lane->spread) : 0;

	for (size_t i = 0; i < lane->nr_entries; i++) {
		const struct pmui_lane_entry *entry = &lane->entries[i];
		struct pmui_reading *reading = entry->reading;

		reading->enabled_ns += lane->earlier.enabled_ns + enabled_ns;
		reading->lost_ns += lane->earlier.lost_ns + throttled_ns;
		reading->flags |= throttled_ns ? PMUI_READING_THROTTLED : 0;
		reading->flags |= lane->earlier.lost_ns ? PMUI_READING_HOTPLUG : 0;
		if (entry->member == PMUI_NOT_A_MEMBER) {
			reading->flags |= PMUI_READING_LACKING;
		} else {
			reading->value += entry->earlier_value + latest->values[entry->member];
			reading->running_ns += lane->earlier.running_ns + latest->running_ns;
		}
	}
}
