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
 * struct perfmon_user_ops - what reading in user mode takes
 * @is_possible: for this kernel, and for current
 * @clock_mult: for struct perfmon_page; it must not outrun local_clock()
 * @locate: extends a page from the last save to the present: fills in clock_start,
 *	and each binding's counter.  Fails unless all count, on counters of @readable.
 * @set_access: lets user mode read this CPU's counters, or stops it
 *
 * The last two run with interrupts off.
 */
struct perfmon_user_ops {
	bool (*is_possible)(void);
	u64 (*clock_mult)(void);
	bool (*locate)(const struct perfmon_binding *first, const struct perfmon_binding *end,
		       u64 readable, struct perfmon_page *page);
	void (*set_access)(bool allowed);
};

/**
 * struct perfmon_driver
 * @name: as in /proc/perfmon
 * @is_exposed: by default, user mode can come to read any counter
 * @user: NULL if it offers no mapped page
 * @encode: makes the configuration for a PMC that perfmon_arch_check() passed.
 *	@cpu is one of that core type's, or nr_cpu_ids if none is online.
 * @retarget: as in slot.h
 * @restore: perfmon_slots_restore(), with the driver's accessors
 * @save: perfmon_slots_save(), likewise
 *
 * The last three run on the slots' CPU with interrupts off, and @save possibly
 * under the run queue's lock.
 */
struct perfmon_driver {
	const char *name;
	bool is_exposed;
	const struct perfmon_user_ops *user;
	int (*encode)(const struct perfmon_core_type *type, unsigned int cpu,
		      const struct perfmon_pmc *pmc, u64 *config);
	perfmon_retarget_fn retarget;
	bool (*restore)(const struct perfmon_binding *first, const struct perfmon_binding *end);
	bool (*save)(const struct perfmon_binding *first, const struct perfmon_binding *end);
};

/* The one in use: a copy, to spare the switch path a load. */
extern struct perfmon_driver perfmon_driver;

extern const struct perfmon_driver perfmon_pmuv3_driver;
extern const struct perfmon_driver perfmon_hosted_driver;

/* The rest is the same for every driver of an architecture. */

/* Describes the calling CPU; @type->pmu is already set. */
int perfmon_arch_probe(struct perfmon_core_type *type);

/* -EOPNOTSUPP if this core type lacks the event, and -EINVAL if no core type may have it. */
int perfmon_arch_check(const struct perfmon_core_type *type, const struct perfmon_pmc *pmc);

/* The attr.config of an idle placeholder for register @reg. */
u64 perfmon_arch_idle_event(unsigned int reg);

/* Under the lock of the event's context. */
struct perfmon_footprint perfmon_arch_footprint(const struct perf_event *event);

/* The configuration that perf made for @event, or PERFMON_NO_CONFIG if that is not all it needs. */
u64 perfmon_arch_config(const struct perf_event *event);

/* What the self-test counts: instructions, and what to fall back on if a PMU lacks them. */
extern const u64 perfmon_arch_test_events[2];

#endif
