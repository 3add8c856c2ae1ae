/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_RESERVE_H
#define PERFMON_RESERVE_H

#include <linux/percpu.h>

#include "bank.h"

DECLARE_PER_CPU(struct perfmon_bank, perfmon_thread_bank);

/*
 * Reserves, in every CPU's thread bank, slots for the ranks of @needed, outside
 * those of @taken.  -EBUSY if some CPU has too few counters free.
 */
int perfmon_reserve_thread_slots(u64 needed, u64 taken, bool privileged, u64 *slots);
void perfmon_release_thread_slots(u64 slots);

/* What a thread could have on every CPU, if it already uses the slots of @taken. */
u64 perfmon_thread_counters(u64 taken, bool privileged);

/* Fills the slots of @needed in a zeroed bank of the caller's own. */
int perfmon_reserve_bank(struct perfmon_bank *bank, unsigned int cpu, u64 needed);
void perfmon_release_bank(struct perfmon_bank *bank);

/* How often the borrowed counters of @cpu have wrapped, and so interrupted it. */
u64 perfmon_reserve_wraps(unsigned int cpu);

/* Under cpu_hotplug_lock, while @cpu is online. */
void perfmon_reserve_add_cpu(unsigned int cpu);
void perfmon_reserve_remove_cpu(unsigned int cpu);

void perfmon_reserve_init(void);
void perfmon_reserve_exit(void);

#endif
