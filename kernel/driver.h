/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the core asks of a PMU driver.
 *
 * The module owns no hardware.  It borrows each counter from perf as a pinned
 * per-CPU event, a placeholder, which a driver can read and can point at
 * another event.  A placeholder never stops: perf handles its wraps and moves
 * it around, and the core takes differences of its 64-bit value.
 */
#ifndef PERFMON_DRIVER_H
#define PERFMON_DRIVER_H

#include <linux/perf_event.h>

#include "core.h"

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
 * @retarget: makes an active placeholder count @config, and leaves perf's copy
 *	of its state such that perf would restore just that.  It stays usable
 *	even on failure.
 * @read: the value of an active placeholder
 *
 * @retarget and @read run on the placeholder's CPU with interrupts off, and
 * possibly under the run queue's lock.
 */
struct perfmon_driver {
	const char *name;
	int (*probe)(struct perfmon_core_type *type);
	int (*encode)(const struct perfmon_core_type *type, const struct perfmon_pmc *pmc,
		      u64 *config);
	u64 (*placeholder_event)(unsigned int reg);
	struct perfmon_footprint (*footprint)(const struct perf_event *event);
	int (*retarget)(struct perf_event *event, u64 config);
	u64 (*read)(struct perf_event *event);
};

/* The one in use: a copy, to spare the switch path a load. */
extern struct perfmon_driver perfmon_driver;

extern const struct perfmon_driver perfmon_pmuv3_driver;

#endif
