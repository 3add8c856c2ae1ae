/* SPDX-License-Identifier: MIT */
/*
 * A group cannot span PMUs, and counts all its events or none.  So a lane is one
 * group: the software events, one set's events on one core type, or one event on
 * one device.
 */
#ifndef PMUI_BACKEND_PERF_EVENT_LANE_H
#define PMUI_BACKEND_PERF_EVENT_LANE_H

#include "backend/page.h"
#include "backend/perf_event/spread.h"

#define PMUI_NOT_A_MEMBER (-1)

struct pmui_lane_entry {
	struct pmui_reading *reading;
	size_t item;
	uint64_t earlier_value; /* from groups that are gone */
	int member;		/* its place in the group */
	struct pmui_page page;
};

struct pmui_lane {
	const struct pmui_core_type *core; /* NULL for software events */
	size_t type;
	size_t set;
	const struct pmui_device *device;
	const struct pmui_event *event; /* the one on @device */
	bool wants_registers;
	struct pmui_perf_group group;
	struct perf_event_attr *members;
	struct pmui_lane_entry *entries; /* even the events that its type lacks */
	size_t nr_entries;
	size_t nr_members;	     /* sentinel included */
	struct pmui_reading earlier; /* the times of groups that are gone */
	/* NULL unless it samples. */
	uint32_t *events; /* each member's place in the session's list */
	struct pmui_spread *spread;
};

static inline int pmui_lane_enable(const struct pmui_lane *lane, bool enable)
{
	return lane->spread ? pmui_spread_enable(lane->spread, enable) :
			      pmui_perf_group_enable(&lane->group, enable);
}

static inline int pmui_lane_read(struct pmui_lane *lane)
{
	return lane->spread ? pmui_spread_read(lane->spread) : pmui_perf_group_read(&lane->group);
}

/* The caller has said which lane it is, and releases @lane whatever the result. */
int pmui_lane_open(struct pmui_lane *lane, const struct pmui_request *request, size_t *culprit);
void pmui_lane_release(struct pmui_lane *lane);
void pmui_lane_unmap(struct pmui_lane *lane);

/*
 * After a read.  If its CPU has been offline, the group is dead for good: keeps
 * its counts, and opens another as soon as the CPU is back.
 */
void pmui_lane_revive(struct pmui_lane *lane, bool started);

/* Zeroes the readings that it reports to. */
void pmui_lane_clear(const struct pmui_lane *lane);

/* Adds the group's latest values to the readings.  @enabled_ns is the target's time on its core type. */
void pmui_lane_report(const struct pmui_lane *lane, uint64_t enabled_ns);

#endif
