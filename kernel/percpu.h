/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_PERCPU_H
#define PERFMON_PERCPU_H

#include "context.h"

extern const struct perfmon_target_ops perfmon_cpu_target;

/* Under cpu_hotplug_lock, while @cpu is online.  They also bring its banks along. */
void perfmon_percpu_add_cpu(unsigned int cpu);
void perfmon_percpu_remove_cpu(unsigned int cpu);

/* The global id of the process that loaded @cpu's oldest context, or 0. */
pid_t perfmon_percpu_owner(unsigned int cpu);

#endif
