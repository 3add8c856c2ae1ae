// SPDX-License-Identifier: GPL-2.0
/* Each CPU's core type, and the counters that are free on it. */
#include <linux/cpumask.h>
#include <linux/moduleparam.h>
#include <linux/percpu.h>

#include "event.h"
#include "topology.h"

struct cpu_pmu {
	/*
	 * Never enabled: it only leads to the CPU's PMU and to perf's list of its
	 * events, as it still does once the CPU has been offline.  NULL until the
	 * CPU first arrives, and an ERR_PTR() if it has no PMU.
	 */
	struct perf_event *anchor;
	int type; /* as perfmon_cpu_core_type() returns it */
};

/* An emulator's core types are all alike.  These make them differ, with a value for each type. */
static unsigned int test_counters[PERFMON_MAX_TYPES];
module_param_array(test_counters, uint, NULL, 0444);
MODULE_PARM_DESC(test_counters, "For tests: the general counters to show (0: all)");

static int test_hidden_event[PERFMON_MAX_TYPES] = { [0 ... PERFMON_MAX_TYPES - 1] = -1 };
module_param_array(test_hidden_event, int, NULL, 0444);
MODULE_PARM_DESC(test_hidden_event, "For tests: an event to hide (-1: none)");

/* Only the hotplug callbacks write these, and they run one at a time. */
static DEFINE_PER_CPU(struct cpu_pmu, cpu_pmus) = { .type = -ENXIO };
static struct perfmon_core_type core_types[PERFMON_MAX_TYPES];
static unsigned int nr_core_types;

unsigned int perfmon_nr_core_types(void)
{
	/* Pairs with the release in intern_core_type(). */
	return smp_load_acquire(&nr_core_types);
}

const struct perfmon_core_type *perfmon_core_type(unsigned int index)
{
	return &core_types[index];
}

int perfmon_cpu_core_type(unsigned int cpu)
{
	if (cpu >= nr_cpu_ids || !cpu_possible(cpu))
		return -ENXIO;

	/* Pairs with the release in perfmon_topology_add_cpu(). */
	return smp_load_acquire(&per_cpu_ptr(&cpu_pmus, cpu)->type);
}

bool perfmon_core_type_hides(unsigned int index, u64 event)
{
	return test_hidden_event[index] >= 0 && test_hidden_event[index] == event;
}

static struct perfmon_core_type as_type(unsigned int index, struct perfmon_core_type type)
{
	if (test_counters[index] && test_counters[index] < PERFMON_FIXED)
		type.implemented &= perfmon_mask(test_counters[index], type.implemented);

	return type;
}

static int intern_core_type(const struct perfmon_core_type *probed)
{
	unsigned int i;

	for (i = 0; i < nr_core_types; i++) {
		struct perfmon_core_type type = as_type(i, *probed);

		if (!memcmp(&core_types[i], &type, sizeof(type)))
			return i;
	}
	if (i == PERFMON_MAX_TYPES)
		return -ENODEV;

	core_types[i] = as_type(i, *probed);
	/* The entry is complete before anyone can index it. */
	smp_store_release(&nr_core_types, i + 1);
	return i;
}

static struct perf_event *create_anchor(unsigned int cpu)
{
	/* Perf offers a generic event to each PMU until one takes this CPU. */
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.disabled = 1,
	};

	return perfmon_event_create(&attr, cpu, NULL);
}

static int probe_this_cpu(const struct perf_event *anchor)
{
	struct perfmon_core_type type = {};

	if (IS_ERR(anchor))
		return -ENODEV;

	type.pmu = anchor->pmu;
	return perfmon_arch_probe(&type) ?: intern_core_type(&type);
}

int perfmon_topology_add_cpu(unsigned int cpu)
{
	struct cpu_pmu *this = per_cpu_ptr(&cpu_pmus, cpu);
	struct perf_event *anchor = this->anchor ?: create_anchor(cpu);

	if (anchor == ERR_PTR(-ENOMEM))
		return -ENOMEM;

	this->anchor = anchor;
	/* Whoever sees the index also sees the type and the anchor. */
	smp_store_release(&this->type, probe_this_cpu(anchor));
	return 0;
}

void perfmon_topology_remove_cpu(unsigned int cpu)
{
	WRITE_ONCE(per_cpu_ptr(&cpu_pmus, cpu)->type, -ENXIO);
}

void perfmon_topology_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct perf_event *anchor = per_cpu_ptr(&cpu_pmus, cpu)->anchor;

		if (!IS_ERR_OR_NULL(anchor))
			perf_event_release_kernel(anchor);
	}
}

unsigned int perfmon_core_type_cpu(unsigned int index)
{
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		if (perfmon_cpu_core_type(cpu) == index)
			return cpu;
	}
	return nr_cpu_ids;
}

u64 perfmon_common_counters(void)
{
	u64 common = ~0ULL;
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		int type = perfmon_cpu_core_type(cpu);

		if (type != -ENXIO)
			common &= type < 0 ? 0 : core_types[type].implemented;
	}
	return common;
}

/* Flexible events give way, so only members of a pinned group hold a counter. */
static bool holds_counter(const struct perf_event *event)
{
	const struct perf_event *leader = event->group_leader;

	return leader->attr.pinned && leader->state >= PERF_EVENT_STATE_INACTIVE &&
	       event->state >= PERF_EVENT_STATE_INACTIVE;
}

/* Only looks.  A trial allocation would push other people's per-task events off for good. */
static u64 subtract_holders(u64 implemented, struct perf_event *anchor)
{
	int nr_general = perfmon_nr_general(implemented);
	struct perf_event_context *ctx = anchor->ctx;
	u64 fixed = implemented;
	struct perf_event *event;

	raw_spin_lock_irq(&ctx->lock);
	list_for_each_entry(event, &ctx->event_list, event_entry) {
		struct perfmon_footprint footprint;

		if (event->pmu != anchor->pmu || !holds_counter(event))
			continue;

		footprint = perfmon_arch_footprint(event);
		if (fixed & footprint.fixed)
			fixed &= ~footprint.fixed;
		else
			nr_general -= footprint.nr_general;
	}
	raw_spin_unlock_irq(&ctx->lock);

	return perfmon_mask(nr_general, fixed);
}

u64 perfmon_free_counters(unsigned int cpu)
{
	int type = perfmon_cpu_core_type(cpu);

	if (type < 0)
		return 0;

	return subtract_holders(core_types[type].implemented, per_cpu_ptr(&cpu_pmus, cpu)->anchor);
}
