/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_PAGE_H
#define PERFMON_PAGE_H

#include <linux/mm_types.h>
#include <linux/percpu.h>

#include "context.h"

/* Under mmap_lock, and so without context->mutex. */
int perfmon_page_map(struct perfmon_context *context, struct vm_area_struct *vma);
/* Once the context is closed and unmapped.  May sleep. */
void perfmon_page_free(struct perfmon_context *context);

/* Current has executed a program or is exiting.  Called with preemption off. */
void perfmon_pages_abandon(void);

DECLARE_PER_CPU(struct hlist_head, perfmon_running_readers);
void __perfmon_pages_refresh(void);

/*
 * Must follow anything that may have changed this CPU's counters or virtual
 * PMUs, before current returns to user mode.  Called with interrupts off.
 */
static inline void perfmon_pages_refresh(void)
{
	if (unlikely(__this_cpu_read(perfmon_running_readers.first)))
		__perfmon_pages_refresh();
}

/* The same with interrupts on.  A call on any context can disturb the caller's pages. */
static inline void perfmon_pages_refresh_own(void)
{
	local_irq_disable();
	perfmon_pages_refresh();
	local_irq_enable();
}

#endif
