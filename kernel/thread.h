/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_THREAD_H
#define PERFMON_THREAD_H

#include "context.h"

extern const struct perfmon_target_ops perfmon_thread_target;

/* What current has just done.  Called with preemption off. */
void perfmon_thread_forked(struct task_struct *child);
void perfmon_thread_execed(const struct linux_binprm *binprm);
void perfmon_thread_exited(void);

/* The global id of the monitored thread that runs on @cpu, or 0. */
pid_t perfmon_thread_running(unsigned int cpu);

#endif
