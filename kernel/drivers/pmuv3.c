// SPDX-License-Identifier: GPL-2.0
/* Arm PMUv3, through its registers. */
#include <linux/bitfield.h>
#include <asm/cputype.h>
#include <asm/sysreg.h>
#include <asm/virt.h>

#include "compat.h"
#include "driver.h"

#define PMUV3_CYCLE_COUNTER 31
#define PMUV3_PMCR_N	    GENMASK(15, 11)

/* PMCEID0 and PMCEID1 describe 64 events from 0, and 64 more from 0x4000. */
#define PMUV3_COMMON_EVENTS   GENMASK(5, 0)
#define PMUV3_EXTENDED_EVENTS BIT(14)

/* A register's number is part of the instruction, so each needs a case of its own. */
/* clang-format off */
#define PMUV3_GENERAL_COUNTERS(X)							\
	X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14)	\
	X(15) X(16) X(17) X(18) X(19) X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27)	\
	X(28) X(29) X(30)

#define READ_COUNTER(n) case n: return read_sysreg(pmevcntr##n##_el0);
#define WRITE_TYPE(n) case n: write_sysreg(config, pmevtyper##n##_el0); break;
/* clang-format on */

static __always_inline u32 pmuv3_read_counter(unsigned int counter)
{
	switch (counter) {
		PMUV3_GENERAL_COUNTERS(READ_COUNTER)
	}
	return read_sysreg(pmccntr_el0);
}

static void pmuv3_write_type(unsigned int counter, u64 config)
{
	switch (counter) {
		PMUV3_GENERAL_COUNTERS(WRITE_TYPE)
	case PMUV3_CYCLE_COUNTER:
		write_sysreg(config & ~(u64)ARMV8_PMU_EVTYPE_EVENT, pmccfiltr_el0);
	}
	/* The old event must not reach the counter after the caller's next read. */
	isb();
}

static __always_inline u64 pmuv3_read(struct perf_event *event)
{
	unsigned int counter = arm_event_counter(event);
	u64 count;
	u32 progress;

	/* Perf may have moved an instruction count to PMICNTR. */
	if (unlikely(counter > PMUV3_CYCLE_COUNTER)) {
		event->pmu->read(event);
		return local64_read(&event->count);
	}

	/* A wrap may be served meanwhile, if the PMU's interrupt is a pseudo-NMI. */
	do {
		count = local64_read(&event->count);
		progress = pmuv3_read_counter(counter) - local64_read(&event->hw.prev_count);
	} while (unlikely(count != local64_read(&event->count)));

	return count + progress;
}

static bool is_cycle_placeholder(const struct perf_event *event)
{
	return event && perfmon_is_placeholder(event) &&
	       event->attr.config == ARMV8_PMUV3_PERFCTR_CPU_CYCLES;
}

/* The cycle counter is free: give it to a placeholder of ours that had to make do without it. */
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
static int pmuv3_relocate(struct perf_event *event, u64 config)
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

static noinline int pmuv3_retarget(struct perf_event *event, u64 config)
{
	bool cycles = (config & ARMV8_PMU_EVTYPE_EVENT) == ARMV8_PMUV3_PERFCTR_CPU_CYCLES;
	unsigned int counter = arm_event_counter(event);

	if (counter > PMUV3_CYCLE_COUNTER || (counter == PMUV3_CYCLE_COUNTER && !cycles))
		return pmuv3_relocate(event, config);

	event->hw.config_base = config;
	pmuv3_write_type(counter, config);
	return 0;
}

static void pmuv3_restore(const struct perfmon_binding *first, const struct perfmon_binding *end)
{
	perfmon_slots_restore(first, end, pmuv3_read, pmuv3_retarget);
}

static bool pmuv3_save(const struct perfmon_binding *first, const struct perfmon_binding *end)
{
	return perfmon_slots_save(first, end, pmuv3_read);
}

static int pmuv3_probe(struct perfmon_core_type *type)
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

static u64 pmuv3_filter(u32 levels)
{
	u64 filter = levels & PERFMON_LEVEL_USER ? 0 : ARMV8_PMU_EXCLUDE_EL0;

	if (!(levels & PERFMON_LEVEL_KERNEL))
		return filter | ARMV8_PMU_EXCLUDE_EL1;

	/* With VHE the kernel runs at EL2, and EL1 is its guests' kernels. */
	if (is_kernel_in_hyp_mode())
		return filter | ARMV8_PMU_INCLUDE_EL2 | ARMV8_PMU_EXCLUDE_EL1;

	return filter;
}

static int pmuv3_encode(const struct perfmon_core_type *type, const struct perfmon_pmc *pmc,
			u64 *config)
{
	/* CHAIN would count the wraps of the neighbouring counter, which is someone else's. */
	if (pmc->event > ARMV8_PMU_EVTYPE_EVENT || pmc->event == ARMV8_PMUV3_PERFCTR_CHAIN)
		return -EINVAL;

	if (pmc->reg == PERFMON_FIXED ? pmc->event != ARMV8_PMUV3_PERFCTR_CPU_CYCLES :
					!pmuv3_has_event(type, pmc->event))
		return -EOPNOTSUPP;

	*config = pmc->event | pmuv3_filter(pmc->levels);
	return 0;
}

static u64 pmuv3_placeholder_event(unsigned int reg)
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

static struct perfmon_footprint pmuv3_footprint(const struct perf_event *event)
{
	/* Before PMUv3.5, a 64-bit event is a chain of two counters. */
	bool chained = (event->hw.flags & ARMPMU_EVT_64BIT) &&
		       to_arm_pmu(event->pmu)->pmuver < ID_AA64DFR0_EL1_PMUVer_V3P5;

	return (struct perfmon_footprint){
		.fixed = pmuv3_wants_cycle_counter(&event->attr) ? BIT_ULL(PERFMON_FIXED) : 0,
		.nr_general = chained ? 2 : 1,
	};
}

const struct perfmon_driver perfmon_pmuv3_driver = {
	.name = "pmuv3",
	.probe = pmuv3_probe,
	.encode = pmuv3_encode,
	.placeholder_event = pmuv3_placeholder_event,
	.footprint = pmuv3_footprint,
	.restore = pmuv3_restore,
	.save = pmuv3_save,
};
