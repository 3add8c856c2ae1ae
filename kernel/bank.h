/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_BANK_H
#define PERFMON_BANK_H

#include "slot.h"

/*
 * Borrowed counters on one CPU, in slots that are numbered like registers.  All
 * thread contexts share one bank per CPU, and each CPU context has its own.
 */
struct perfmon_bank {
	unsigned int type; /* the CPU's core type */
	u32 loss;	   /* the PERFMON_LOSS_* that explains a slot that fails */
	u64 wrap_period;   /* what perf reloads a placeholder with, unless it is sampling */
	struct perfmon_slot slots[PERFMON_NR_REGS];

	/* Under reserve_lock. */
	struct list_head node;
	unsigned int cpu;
	bool online;
	u64 wanted; /* the slots that should have a placeholder */
};

#endif
