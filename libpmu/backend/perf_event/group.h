/* SPDX-License-Identifier: MIT */
/*
 * A perf_event group: events that start, stop and are read together.  These
 * calls return the kernel's errno and leave the error message alone.
 */
#ifndef PMUI_BACKEND_PERF_EVENT_GROUP_H
#define PMUI_BACKEND_PERF_EVENT_GROUP_H

#include <linux/perf_event.h>

#include "backend/backend.h"

/* As the kernel lays it out.  For an event that is alone, it puts the value in place of @nr. */
struct pmui_perf_values {
	uint64_t nr;
	uint64_t enabled_ns;
	uint64_t running_ns;
	uint64_t values[];
};

struct pmui_perf_group {
	struct pmui_target target;
	size_t nr;
	int *fds; /* the leader's is first */
	struct pmui_perf_values *latest;
	bool is_alone;	   /* it has room for one event, which is cheaper to read as no group */
	bool severed;	   /* the kernel has broken it up, as it does when its CPU goes offline */
	bool tells_losses; /* its leader has PERF_FORMAT_LOST */
	uint64_t lost;	   /* records, as of the latest read */
};

/* An event that counts nothing and needs no counter. */
extern const struct perf_event_attr pmui_perf_dummy;

/* Release @group whatever the result. */
int pmui_perf_group_init(struct pmui_perf_group *group, const struct pmui_target *target,
			 size_t capacity);
void pmui_perf_group_release(struct pmui_perf_group *group);

/* Closes its events and forgets their values.  It can be filled again. */
void pmui_perf_group_empty(struct pmui_perf_group *group);

int pmui_perf_group_add(struct pmui_perf_group *group, const struct perf_event_attr *event);
int pmui_perf_group_enable(const struct pmui_perf_group *group, bool enable);
int pmui_perf_group_read(struct pmui_perf_group *group);

/* A descriptor for @event, stopped, on the calling thread while it is on @cpu. */
int pmui_perf_open_own(const struct perf_event_attr *event, int cpu);

/* Opens @event outside any group, and closes it again. */
int pmui_perf_try_alone(const struct perf_event_attr *event, const struct pmui_target *target);

#endif
