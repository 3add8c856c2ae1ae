/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Limits and locking rules that the whole module shares.
 *
 * Lock order, outermost first:
 *
 *   context->mutex		one ioctl at a time on a context
 *   selftest_lock		the self-test and its verdicts; or else
 *   exec_update_lock		of a thread that is being attached to
 *   cpu_hotplug_lock		around the hotplug and sleep callbacks, and while encoding
 *   percpu_lock		the list of CPU contexts
 *   reserve_lock		banks and their placeholders
 *   (perf's own locks)
 *
 * An ioctl may fault under context->mutex, so mmap() cannot take that.
 *
 * Two spinlocks are innermost, and never held together.  They are raw, since the
 * life-cycle probes take them, but no interrupt and no switch does:
 *
 *   context->lock		a context's members and retired counts
 *   access->lock		the memory that a context has been charged
 *
 * The switch path takes no lock.  What it touches belongs to the CPU that it
 * runs on, with interrupts off, and other CPUs act on that state by IPI.  The
 * same goes for a thread's calls on itself (self.c) and for its page (page.c).
 * Only a sample can break in on that, as an NMI; period.c says what it may touch.
 */
#ifndef PERFMON_CORE_H
#define PERFMON_CORE_H

#include <linux/bits.h>
#include <linux/bitops.h>
#include <linux/types.h>

#include <uapi/perfmon.h>

#define PERFMON_VERSION "0.1.0"

#define PERFMON_MAX_TYPES   8
#define PERFMON_MAX_SETS    1024
/* Bounds both a vector and the registers of a context. */
#define PERFMON_MAX_ENTRIES 1024

#define PERFMON_NR_REGS	     (PERFMON_FIXED + 8)
#define PERFMON_GENERAL_REGS GENMASK_ULL(PERFMON_FIXED - 1, 0)

/* No driver encodes an event as this. */
#define PERFMON_NO_CONFIG (~0ULL)

struct perfmon_count {
	u64 value;
	u64 lost_ns;
};

static inline unsigned int perfmon_nr_general(u64 mask)
{
	return hweight32(mask & PERFMON_GENERAL_REGS);
}

/* A virtual mask: the lowest @nr_general general counters, and the fixed ones of @fixed. */
static inline u64 perfmon_mask(int nr_general, u64 fixed)
{
	return (nr_general > 0 ? BIT_ULL(nr_general) - 1 : 0) | (fixed & ~PERFMON_GENERAL_REGS);
}

/* Could the counters of @needed be had, given those of @available? */
static inline bool perfmon_mask_fits(u64 needed, u64 available)
{
	return !(perfmon_mask(perfmon_nr_general(needed), needed) & ~available);
}

#endif
