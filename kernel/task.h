/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_TASK_H
#define PERFMON_TASK_H

#include <linux/sched.h>

typedef int (*perfmon_visit_fn)(struct task_struct *task, void *arg);

/*
 * Calls @fn, and returns its result, at a moment when nothing else can use
 * @task's list of preempt notifiers.  May sleep.
 *
 * @fn runs with interrupts off, on any CPU and under scheduler locks, so it
 * takes no lock and wakes nobody.  If it finds @task to be current, @task has
 * been switched in, and no scheduler lock is held; otherwise @task is not
 * running.
 */
int perfmon_task_visit(struct task_struct *task, perfmon_visit_fn fn, void *arg);

#endif
