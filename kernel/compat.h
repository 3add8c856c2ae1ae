/* SPDX-License-Identifier: GPL-2.0 */
/* Everything that depends on the kernel's version, and the configuration that we need. */
#ifndef PERFMON_COMPAT_H
#define PERFMON_COMPAT_H

#include <linux/mm_types.h>
#include <linux/version.h>

/* We rely on how perf and the scheduler behave inside, which a build cannot check. */
#define PERFMON_KERNEL_IS(major, minor) \
	(LINUX_VERSION_CODE >> 8 == KERNEL_VERSION(major, minor, 0) >> 8)
#define PERFMON_KERNEL_IS_REVIEWED (PERFMON_KERNEL_IS(6, 1) || PERFMON_KERNEL_IS(6, 12))

#if !PERFMON_KERNEL_IS_REVIEWED && !defined(PERFMON_UNREVIEWED)
#error "perfmon has been reviewed for Linux 6.1 and 6.12 only; build with UNREVIEWED=1 to try this one"
#endif

#if !defined(CONFIG_ARM64) && !defined(CONFIG_X86_64)
#error "perfmon runs on arm64 and x86-64 only"
#endif

#if !defined(CONFIG_PERF_EVENTS) || !defined(CONFIG_TRACEPOINTS) || !defined(CONFIG_SMP)
#error "perfmon needs a kernel with CONFIG_PERF_EVENTS, CONFIG_TRACEPOINTS and CONFIG_SMP"
#endif

#ifndef CONFIG_PREEMPT_NOTIFIERS
#error "perfmon needs a kernel with CONFIG_PREEMPT_NOTIFIERS, which CONFIG_KVM selects"
#endif

#ifdef CONFIG_PREEMPT_RT
#error "perfmon allocates in tracepoint probes, which a PREEMPT_RT kernel forbids"
#endif

#ifndef __uninitialized
#if __has_attribute(uninitialized)
#define __uninitialized __attribute__((uninitialized))
#else
#define __uninitialized
#endif
#endif

/* The tracepoint that follows each cross-CPU call, even one that a CPU makes to itself. */
#define PERFMON_HAS_CSD_TRACEPOINT (LINUX_VERSION_CODE >= KERNEL_VERSION(6, 5, 0))

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 3, 0)
static inline void vm_flags_mod(struct vm_area_struct *vma, vm_flags_t set, vm_flags_t clear)
{
	vma->vm_flags = (vma->vm_flags | set) & ~clear;
}
#endif

#ifdef CONFIG_ARM64
#include <linux/perf/arm_pmu.h>
#include <asm/pointer_auth.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 4, 0)
#define ptrauth_strip_user_insn_pac ptrauth_strip_insn_pac
#endif

#if LINUX_VERSION_CODE >= KERNEL_VERSION(6, 12, 0)
#include <linux/perf/arm_pmuv3.h>

/* The architectural number of the counter that an active event is on. */
static inline unsigned int arm_event_counter(const struct perf_event *event)
{
	return event->hw.idx;
}

static inline unsigned int arm_pmu_nr_general(const struct arm_pmu *pmu)
{
	return bitmap_weight(pmu->cntr_mask, ARMV8_PMU_MAX_GENERAL_COUNTERS);
}
#else
/* Index 0 is the cycle counter, number 31, and index n + 1 is counter n. */
static inline unsigned int arm_event_counter(const struct perf_event *event)
{
	return (event->hw.idx - 1) & 31;
}

static inline unsigned int arm_pmu_nr_general(const struct arm_pmu *pmu)
{
	return pmu->num_events - 1;
}
#endif
#endif /* CONFIG_ARM64 */

#endif
