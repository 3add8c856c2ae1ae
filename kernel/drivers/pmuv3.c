// SPDX-License-Identifier: GPL-2.0
/* The pmuv3 driver: reads and retargets Arm's counters through their registers. */
#include <asm/sysreg.h>
#include <asm/virt.h>

#include "compat.h"
#include "drivers/arch.h"

#define PMUV3_CYCLE_COUNTER 31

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

static noinline int pmuv3_retarget(struct perf_event *event, u64 config)
{
	bool cycles = (config & ARMV8_PMU_EVTYPE_EVENT) == ARMV8_PMUV3_PERFCTR_CPU_CYCLES;
	unsigned int counter = arm_event_counter(event);

	if (counter > PMUV3_CYCLE_COUNTER || (counter == PMUV3_CYCLE_COUNTER && !cycles))
		return perfmon_arch_replace(event, config);

	event->hw.config_base = config;
	pmuv3_write_type(counter, config);
	return 0;
}

static bool pmuv3_restore(const struct perfmon_binding *first, const struct perfmon_binding *end)
{
	return perfmon_slots_restore(first, end, pmuv3_read, pmuv3_retarget);
}

static bool pmuv3_save(const struct perfmon_binding *first, const struct perfmon_binding *end)
{
	return perfmon_slots_save(first, end, pmuv3_read);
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

static int pmuv3_encode(const struct perfmon_core_type *type, unsigned int cpu,
			const struct perfmon_pmc *pmc, u64 *config)
{
	*config = pmc->event | pmuv3_filter(pmc->levels);
	return 0;
}

const struct perfmon_driver perfmon_pmuv3_driver = {
	.name = "pmuv3",
	.encode = pmuv3_encode,
	.retarget = pmuv3_retarget,
	.restore = pmuv3_restore,
	.save = pmuv3_save,
};
