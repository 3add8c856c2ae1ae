/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_TOPOLOGY_H
#define PERFMON_TOPOLOGY_H

#include "driver.h"

/*
 * Hotplug callbacks, on @cpu.  A CPU without a usable PMU is no error.  -ENOMEM
 * is, but only a CPU's first arrival allocates, so a resume cannot fail here.
 */
int perfmon_topology_add_cpu(unsigned int cpu);
void perfmon_topology_remove_cpu(unsigned int cpu);
/* Once all CPUs have been removed. */
void perfmon_topology_exit(void);

/* Core types are only ever added, and never change. */
unsigned int perfmon_nr_core_types(void);
const struct perfmon_core_type *perfmon_core_type(unsigned int index);
bool perfmon_core_type_hides(unsigned int index, u64 event);

/* The index of @cpu's core type; -ENXIO if it is offline, and -ENODEV if it has no usable PMU. */
int perfmon_cpu_core_type(unsigned int cpu);

/* An online CPU of that core type, or nr_cpu_ids. */
unsigned int perfmon_core_type_cpu(unsigned int index);

/* The counters that every online CPU has. */
u64 perfmon_common_counters(void);

/* The counters of @cpu that no pinned event holds, be it ours or not. */
u64 perfmon_free_counters(unsigned int cpu);

#endif
