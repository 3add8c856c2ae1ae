/* SPDX-License-Identifier: GPL-2.0 */
/* What the core asks of a PMU driver. */
#ifndef PERFMON_DRIVER_H
#define PERFMON_DRIVER_H

#include "slot.h"

/* CPUs whose descriptions are the same, byte for byte, have the same core type. */
struct perfmon_core_type {
	struct pmu *pmu;
	u64 model; /* the driver's own identification */
	u64 implemented;
	u64 ovfl_mask; /* the hardware counters' width */
	u64 events[2]; /* the driver's own record of the events that exist */
};

/* What someone's pinned event occupies: a fixed counter if that is free, or else general ones. */
struct perfmon_footprint {
	u64 fixed;
	unsigned int nr_general;
};

/**
 * struct perfmon_driver
 * @name: as in /proc/perfmon
 * @probe: describes the calling CPU; @type->pmu is already set
 * @encode: checks a PMC and makes its configuration.  -EOPNOTSUPP if this core
 *	type lacks the event, and -EINVAL if no core type may have it.
 * @placeholder_event: the attr.config of an idle placeholder for register @reg
 * @footprint: describes an event of this PMU, under its context's lock
 * @restore: perfmon_slots_restore(), with the driver's accessors
 * @save: perfmon_slots_save(), likewise
 *
 * @restore and @save run on the slots' CPU with interrupts off, and @save
 * possibly under the run queue's lock.
 */
struct perfmon_driver {
	const char *name;
	int (*probe)(struct perfmon_core_type *type);
	int (*encode)(const struct perfmon_core_type *type, const struct perfmon_pmc *pmc,
		      u64 *config);
	u64 (*placeholder_event)(unsigned int reg);
	struct perfmon_footprint (*footprint)(const struct perf_event *event);
	void (*restore)(const struct perfmon_binding *first, const struct perfmon_binding *end);
	bool (*save)(const struct perfmon_binding *first, const struct perfmon_binding *end);
};

/* The one in use: a copy, to spare the switch path a load. */
extern struct perfmon_driver perfmon_driver;

extern const struct perfmon_driver perfmon_pmuv3_driver;

#endif
