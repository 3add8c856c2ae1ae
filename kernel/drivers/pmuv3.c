// SPDX-License-Identifier: GPL-2.0
/* The pmuv3 driver: reads and retargets Arm's counters through their registers. */
#include <linux/compat.h>
#include <linux/kvm_host.h>
#include <asm/arch_timer.h>
#include <asm/sysreg.h>
#include <clocksource/arm_arch_timer.h>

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

/* Perf may have moved an instruction count to PMICNTR, which we leave to it. */
static __always_inline bool pmuv3_is_direct(const struct perf_event *event)
{
	return arm_event_counter(event) <= PMUV3_CYCLE_COUNTER;
}

static __always_inline u64 pmuv3_read_directly(struct perf_event *event)
{
	unsigned int counter = arm_event_counter(event);
	u64 count;
	u32 progress;

	/* A wrap may be served meanwhile, if the PMU's interrupt is a pseudo-NMI. */
	do {
		count = local64_read(&event->count);
		progress = pmuv3_read_counter(counter) - local64_read(&event->hw.prev_count);
	} while (unlikely(count != local64_read(&event->count)));

	return count + progress;
}

static u64 pmuv3_read(struct perf_event *event)
{
	if (pmuv3_is_direct(event))
		return pmuv3_read_directly(event);

	event->pmu->read(event);
	return local64_read(&event->count);
}

static noinline int pmuv3_retarget(struct perf_event *event, u64 config)
{
	bool cycles = (config & ARMV8_PMU_EVTYPE_EVENT) == ARMV8_PMUV3_PERFCTR_CPU_CYCLES;
	unsigned int counter = arm_event_counter(event);

	if (!pmuv3_is_direct(event) || (counter == PMUV3_CYCLE_COUNTER && !cycles))
		return perfmon_arch_replace(event, config);

	event->hw.config_base = config;
	pmuv3_write_type(counter, config);
	return 0;
}

static noinline bool pmuv3_restore_any(const struct perfmon_binding *first,
				       const struct perfmon_binding *end)
{
	return perfmon_slots_restore(first, end, pmuv3_read, pmuv3_retarget);
}

static noinline bool pmuv3_save_any(const struct perfmon_binding *first,
				    const struct perfmon_binding *end)
{
	return perfmon_slots_save(first, end, pmuv3_read);
}

/* The usual case calls nothing, so the two loops that take it need save no registers. */
static __always_inline bool pmuv3_is_usual(const struct perfmon_binding *binding)
{
	return perfmon_slot_counts(binding->slot, binding->config) &&
	       pmuv3_is_direct(binding->slot->event);
}

static bool pmuv3_restore(const struct perfmon_binding *binding, const struct perfmon_binding *end)
{
	for (; binding != end; binding++) {
		struct perfmon_slot *slot = binding->slot;

		if (unlikely(!pmuv3_is_usual(binding)))
			return pmuv3_restore_any(binding, end);
		slot->last = pmuv3_read_directly(slot->event);
	}
	return true;
}

static bool pmuv3_save(const struct perfmon_binding *binding, const struct perfmon_binding *end)
{
	for (; binding != end; binding++) {
		if (unlikely(!pmuv3_is_usual(binding)))
			return pmuv3_save_any(binding, end);
		perfmon_slot_advance(binding, pmuv3_read_directly(binding->slot->event));
	}
	return true;
}

/* As perf has it: kernel level is both EL1 and EL2, whichever of them the host runs at. */
static u64 pmuv3_filter(u32 levels)
{
	return (levels & PERFMON_LEVEL_USER ? 0 : ARMV8_PMU_EXCLUDE_EL0) |
	       (levels & PERFMON_LEVEL_KERNEL ? ARMV8_PMU_INCLUDE_EL2 : ARMV8_PMU_EXCLUDE_EL1);
}

static int pmuv3_encode(const struct perfmon_core_type *type, unsigned int cpu,
			const struct perfmon_pmc *pmc, u64 *config)
{
	*config = pmc->event | pmuv3_filter(pmc->levels);
	return 0;
}

/* A pseudo-NMI could take access away after the last chance to give it back. */
static bool pmuv3_user_is_possible(void)
{
	return !system_uses_irq_prio_masking() && !is_compat_task();
}

/* A millionth slow, which is more than sched_clock() can have lost by rounding. */
static u64 pmuv3_clock_mult(void)
{
	u64 mult = div_u64((u64)NSEC_PER_SEC << 32, arch_timer_get_cntfrq());

	return mult - (mult >> 20);
}

/* The terms of pmuv3_read_directly().  A wrap changes them, but it also interrupts. */
static bool pmuv3_locate(const struct perfmon_binding *binding, const struct perfmon_binding *end,
			 u64 readable, struct perfmon_page *page)
{
	struct perfmon_page_count *count = page->counts;

	page->clock_start = arch_timer_read_counter();
	for (; binding != end; binding++, count++) {
		const struct perfmon_slot *slot = binding->slot;
		struct perf_event *event = slot->event;

		if (!perfmon_slot_counts(slot, binding->config) ||
		    !(readable & BIT_ULL(arm_event_counter(event))))
			return false;

		count->counter = arm_event_counter(event);
		count->start = local64_read(&event->hw.prev_count);
		count->base += local64_read(&event->count) - slot->last;
	}
	return true;
}

/* Never EN, which allows writes.  While KVM has a guest loaded, the register is KVM's. */
static void pmuv3_set_access(bool allowed)
{
	u64 access = allowed ? ARMV8_PMU_USERENR_ER | ARMV8_PMU_USERENR_CR : 0;

	if (read_sysreg(pmuserenr_el0) != access && !kvm_get_running_vcpu())
		write_sysreg(access, pmuserenr_el0);
}

static const struct perfmon_user_ops pmuv3_user_ops = {
	.is_possible = pmuv3_user_is_possible,
	.clock_mult = pmuv3_clock_mult,
	.locate = pmuv3_locate,
	.set_access = pmuv3_set_access,
};

const struct perfmon_driver perfmon_pmuv3_driver = {
	.name = "pmuv3",
	.user = &pmuv3_user_ops,
	.encode = pmuv3_encode,
	.retarget = pmuv3_retarget,
	.restore = pmuv3_restore,
	.save = pmuv3_save,
};
