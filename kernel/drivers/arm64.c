// SPDX-License-Identifier: GPL-2.0
/* What both drivers need to know of Arm's PMUv3, and of the kernel's driver for it. */
#include <linux/bitfield.h>
#include <asm/cputype.h>
#include <asm/sysreg.h>

#include "compat.h"
#include "drivers/arch.h"

#define PMUV3_PMCR_N GENMASK(15, 11)

/* PMCEID0 and PMCEID1 describe 64 events from 0, and 64 more from 0x4000. */
#define PMUV3_COMMON_EVENTS   GENMASK(5, 0)
#define PMUV3_EXTENDED_EVENTS BIT(14)

int perfmon_arch_probe(struct perfmon_core_type *type)
{
	const struct arm_pmu *pmu = to_arm_pmu(type->pmu);
	unsigned int nr_general;
	u64 ceid0, ceid1;

	/* Apple's cores have a PMU of their own design, without these registers. */
	if (!pmu->pmuver)
		return -ENODEV;

	ceid0 = read_sysreg(pmceid0_el0);
	ceid1 = read_sysreg(pmceid1_el0);
	/* Perf probed one CPU of this PMU only, and uses no more counters than that one had. */
	nr_general = FIELD_GET(PMUV3_PMCR_N, read_sysreg(pmcr_el0));
	nr_general = min(nr_general, arm_pmu_nr_general(pmu));

	type->model = read_cpuid_id() & MIDR_CPU_MODEL_MASK;
	type->implemented = perfmon_mask(nr_general, BIT_ULL(PERFMON_FIXED));
	type->ovfl_mask = U32_MAX;
	type->events[0] = (u64)lower_32_bits(ceid1) << 32 | lower_32_bits(ceid0);
	type->events[1] = (u64)upper_32_bits(ceid1) << 32 | upper_32_bits(ceid0);
	return 0;
}

static bool pmuv3_has_event(const struct perfmon_core_type *type, u64 event)
{
	/* The hardware says nothing about events of the implementer's own. */
	if (event & ~(PMUV3_COMMON_EVENTS | PMUV3_EXTENDED_EVENTS))
		return true;

	return type->events[!!(event & PMUV3_EXTENDED_EVENTS)] &
	       BIT_ULL(event & PMUV3_COMMON_EVENTS);
}

int perfmon_arch_check(const struct perfmon_core_type *type, const struct perfmon_pmc *pmc)
{
	/* CHAIN would count the wraps of the neighbouring counter, which is someone else's. */
	if (pmc->event > ARMV8_PMU_EVTYPE_EVENT || pmc->event == ARMV8_PMUV3_PERFCTR_CHAIN)
		return -EINVAL;

	if (pmc->reg == PERFMON_FIXED ? pmc->event != ARMV8_PMUV3_PERFCTR_CPU_CYCLES :
					!pmuv3_has_event(type, pmc->event))
		return -EOPNOTSUPP;

	return 0;
}

u64 perfmon_arch_idle_event(unsigned int reg)
{
	return reg == PERFMON_FIXED ? ARMV8_PMUV3_PERFCTR_CPU_CYCLES : ARMV8_PMUV3_PERFCTR_SW_INCR;
}

/* By its attributes, since a placeholder's configuration comes and goes. */
static bool pmuv3_wants_cycle_counter(const struct perf_event_attr *attr)
{
	if (attr->type == PERF_TYPE_HARDWARE)
		return (attr->config & PERF_HW_EVENT_MASK) == PERF_COUNT_HW_CPU_CYCLES;

	return attr->type != PERF_TYPE_HW_CACHE &&
	       (attr->config & ARMV8_PMU_EVTYPE_EVENT) == ARMV8_PMUV3_PERFCTR_CPU_CYCLES;
}

struct perfmon_footprint perfmon_arch_footprint(const struct perf_event *event)
{
	/* Before PMUv3.5, a 64-bit event is a chain of two counters. */
	bool chained = (event->hw.flags & ARMPMU_EVT_64BIT) &&
		       to_arm_pmu(event->pmu)->pmuver < ID_AA64DFR0_EL1_PMUVer_V3P5;

	return (struct perfmon_footprint){
		.fixed = pmuv3_wants_cycle_counter(&event->attr) ? BIT_ULL(PERFMON_FIXED) : 0,
		.nr_general = chained ? 2 : 1,
	};
}

const u64 perfmon_arch_test_events[2] = { ARMV8_PMUV3_PERFCTR_INST_RETIRED,
					  ARMV8_PMUV3_PERFCTR_CPU_CYCLES };

u64 perfmon_arch_config(const struct perf_event *event)
{
	return event->hw.config_base;
}

static bool is_cycle_placeholder(const struct perf_event *event)
{
	return event && perfmon_is_placeholder(event) &&
	       event->attr.config == ARMV8_PMUV3_PERFCTR_CPU_CYCLES;
}

/* If the cycle counter has come free, it goes to a placeholder that had to make do without it. */
static void pmuv3_refill_cycle_counter(struct pmu *pmu)
{
	struct pmu_hw_events *placed = this_cpu_ptr(to_arm_pmu(pmu)->hw_events);
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(placed->events); i++) {
		struct perf_event *event = placed->events[i];

		if (is_cycle_placeholder(event)) {
			pmu->del(event, 0);
			WARN_ON_ONCE(pmu->add(event, PERF_EF_START));
			return;
		}
	}
}

/*
 * Whenever perf reschedules, it moves a placeholder that is counting cycles or
 * instructions to the dedicated counter, if that is free.  Have it placed
 * afresh.  If no general counter is left it returns to where it was, since
 * perf's core believes it active.
 */
int perfmon_arch_replace(struct perf_event *event, u64 config)
{
	u64 old_config = event->hw.config_base;
	int err;

	event->pmu->del(event, 0);
	pmuv3_refill_cycle_counter(event->pmu);
	event->hw.config_base = config;
	err = event->pmu->add(event, PERF_EF_START);
	if (err) {
		event->hw.config_base = old_config;
		WARN_ON_ONCE(event->pmu->add(event, PERF_EF_START));
	}
	return err;
}
