// SPDX-License-Identifier: GPL-2.0
/* What the hosted driver needs to know of Intel's and AMD's PMUs.  No emulator has one to run it on. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/bitfield.h>
#include <linux/cpu.h>
#include <asm/cpufeature.h>
#include <asm/perf_event.h>
#include <asm/processor.h>

#include "drivers/arch.h"

#define X86_INSTRUCTIONS    0x00c0
#define INTEL_CYCLES	    0x003c
#define INTEL_REF_CYCLES    0x0300
#define INTEL_BRANCH_MISSES 0x00c5
#define AMD_BRANCH_MISSES   0x00c3
#define AMD_PAIRED_EVENT    0x0003
#define AMD_NORTHBRIDGE	    0x00e0
#define AMD_FAMILY_ZEN	    0x17

static const struct {
	u64 event;
	u64 generic;
} fixed_counters[] = {
	{ X86_INSTRUCTIONS, PERF_COUNT_HW_INSTRUCTIONS },
	{ INTEL_CYCLES, PERF_COUNT_HW_CPU_CYCLES },
	{ INTEL_REF_CYCLES, PERF_COUNT_HW_REF_CPU_CYCLES },
};

const u64 perfmon_arch_test_events[2] = { X86_INSTRUCTIONS, X86_INSTRUCTIONS };

static bool is_amd(void)
{
	return boot_cpu_data.x86_vendor == X86_VENDOR_AMD ||
	       boot_cpu_data.x86_vendor == X86_VENDOR_HYGON;
}

/* Zhaoxin's fixed counters count other events, and the Pentium 4 has another encoding altogether. */
static bool is_known(void)
{
	return is_amd() || (boot_cpu_data.x86_vendor == X86_VENDOR_INTEL &&
			    boot_cpu_has(X86_FEATURE_ARCH_PERFMON));
}

/*
 * From Sandy Bridge to Haswell, some events corrupt the sibling thread's counter
 * (errata BJ122, BV98 and HSD29), so the kernel has siblings compete for counters.
 */
static bool siblings_compete(void)
{
	static const u8 models[] = { 0x2a, 0x2d, 0x3a, 0x3e, 0x3c, 0x3f, 0x45, 0x46 };

	return !is_amd() && boot_cpu_data.x86 == 6 && cpu_smt_possible() &&
	       memchr(models, boot_cpu_data.x86_model, sizeof(models));
}

/* Before family 15h, all the cores of a node compete for the counters of these events. */
static bool is_northbridge_event(u64 event)
{
	return is_amd() && !boot_cpu_has(X86_FEATURE_PERFCTR_CORE) &&
	       (event & AMD_NORTHBRIDGE) == AMD_NORTHBRIDGE;
}

/* Intel's event 0 with unit mask n names fixed counter n - 1, or else a top-down metric. */
static bool is_pseudo_event(u64 event)
{
	return !is_amd() && !(event & ARCH_PERFMON_EVENTSEL_EVENT);
}

static bool takes_pair(u64 event)
{
	return is_amd() && boot_cpu_data.x86 >= AMD_FAMILY_ZEN &&
	       (event & AMD64_EVENTSEL_EVENT) == AMD_PAIRED_EVENT;
}

/* perf_get_x86_pmu_capability() warns on a hybrid part. */
static void probe_hybrid(const struct pmu *pmu, struct x86_pmu_capability *cap)
{
	union cpuid10_eax eax = { .full = cpuid_eax(0xa) };
	union cpuid10_edx edx = { .full = cpuid_edx(0xa) };

	cap->num_counters_gp = eax.split.num_counters;
	cap->num_counters_fixed = edx.split.num_counters_fixed;
	cap->bit_width_gp = eax.split.bit_width;
	/* Alder Lake reports what both types have, and the kernel gives its P-cores two more. */
	if (!strcmp(pmu->name, "cpu_core") && cap->num_counters_gp == 6)
		cap->num_counters_gp += 2;
}

int perfmon_arch_probe(struct perfmon_core_type *type)
{
	struct x86_pmu_capability cap = {};
	unsigned int nr_fixed;
	u64 fixed;

	if (!is_known())
		return -ENODEV;
	if (siblings_compete()) {
		pr_info_once("this CPU's counters cannot be borrowed with hyper-threading on\n");
		return -ENODEV;
	}

	if (boot_cpu_has(X86_FEATURE_HYBRID_CPU))
		probe_hybrid(type->pmu, &cap);
	else
		perf_get_x86_pmu_capability(&cap);
	if (cap.num_counters_gp <= 0 || !cap.bit_width_gp)
		return -ENODEV;

	nr_fixed = min_t(int, cap.num_counters_fixed, ARRAY_SIZE(fixed_counters));
	fixed = (BIT_ULL(nr_fixed) - 1) << PERFMON_FIXED;
	type->implemented = perfmon_mask(cap.num_counters_gp, fixed);
	type->ovfl_mask = GENMASK_ULL(cap.bit_width_gp - 1, 0);
	return 0;
}

/* No level, interrupt or enable bit, and not AnyThread, which would count the sibling's work. */
int perfmon_arch_check(const struct perfmon_core_type *type, const struct perfmon_pmc *pmc)
{
	if (pmc->event & ~(is_amd() ? AMD64_RAW_EVENT_MASK : X86_RAW_EVENT_MASK))
		return -EINVAL;
	if (pmc->reg >= PERFMON_FIXED && pmc->event != perfmon_arch_idle_event(pmc->reg))
		return -EOPNOTSUPP;
	/* A fixed counter would then be booked as a general one. */
	if (pmc->reg < PERFMON_FIXED && is_pseudo_event(pmc->event))
		return -EOPNOTSUPP;
	return is_northbridge_event(pmc->event) ? -EOPNOTSUPP : 0;
}

u64 perfmon_arch_idle_event(unsigned int reg)
{
	if (reg >= PERFMON_FIXED)
		return fixed_counters[reg - PERFMON_FIXED].event;

	return is_amd() ? AMD_BRANCH_MISSES : INTEL_BRANCH_MISSES;
}

/* The NMI watchdog is one of these: pinned cycles, on fixed counter 1 where there is one. */
static u64 generic_fixed_counter(u64 generic)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(fixed_counters); i++) {
		if (generic == fixed_counters[i].generic)
			return BIT_ULL(PERFMON_FIXED + i);
	}
	return 0;
}

static u64 raw_fixed_counter(u64 event)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(fixed_counters); i++) {
		if (event == fixed_counters[i].event ||
		    event == FIELD_PREP(ARCH_PERFMON_EVENTSEL_UMASK, i + 1))
			return BIT_ULL(PERFMON_FIXED + i);
	}
	return 0;
}

/* By its attributes, since a placeholder's configuration comes and goes. */
struct perfmon_footprint perfmon_arch_footprint(const struct perf_event *event)
{
	struct perfmon_footprint footprint = { .nr_general = 1 };
	u64 config = event->attr.config;

	if (event->attr.type == PERF_TYPE_HARDWARE) {
		footprint.fixed = generic_fixed_counter(config & PERF_HW_EVENT_MASK);
	} else if (event->attr.type != PERF_TYPE_HW_CACHE) {
		footprint.fixed = raw_fixed_counter(config);
		/* One that wants a fixed counter moves its holder to a general one. */
		if (is_pseudo_event(config) && !footprint.fixed)
			footprint.nr_general = 0;
		else if (takes_pair(config))
			footprint.nr_general = 2;
	}
	return footprint;
}

/* An extra register, or a flag such as AMD's counter pair, is set up only when an event is made. */
u64 perfmon_arch_config(const struct perf_event *event)
{
	if (event->hw.extra_reg.reg || event->hw.flags & PERF_EVENT_FLAG_ARCH)
		return PERFMON_NO_CONFIG;

	return event->hw.config;
}

/*
 * An event's constraints are looked up when it is added, and it may then be
 * started on any counter.  Perf's core believes it active throughout, so its old
 * place must stay free.  That is why we refuse whatever other CPUs compete for.
 */
int perfmon_arch_replace(struct perf_event *event, u64 config)
{
	u64 old_config = event->hw.config;
	int err;

	event->pmu->del(event, 0);
	event->hw.config = config;
	err = event->pmu->add(event, PERF_EF_START);
	if (err) {
		event->hw.config = old_config;
		WARN_ON_ONCE(event->pmu->add(event, PERF_EF_START));
	}
	return err;
}
