// SPDX-License-Identifier: GPL-2.0
/* perfmon: per-thread and per-CPU PMU contexts, on counters borrowed from perf. */
#include <linux/cpuhotplug.h>
#include <linux/module.h>

#include "compat.h"
#include "ioctl.h"
#include "lifecycle.h"
#include "percpu.h"
#include "proc.h"
#include "reserve.h"
#include "topology.h"

struct perfmon_driver perfmon_driver __ro_after_init;

static enum cpuhp_state hotplug_state;

/* After perf has the CPU, and before any user thread runs on it. */
static int cpu_arrives(unsigned int cpu)
{
	perfmon_topology_add_cpu(cpu);
	perfmon_vpmu_add_cpu(cpu);
	perfmon_percpu_add_cpu(cpu);
	return 0;
}

/* Perf drops a CPU's events for good when it goes, so we give them back first. */
static int cpu_leaves(unsigned int cpu)
{
	perfmon_percpu_remove_cpu(cpu);
	perfmon_topology_remove_cpu(cpu);
	return 0;
}

static int __init perfmon_init(void)
{
	int err;

	perfmon_driver = perfmon_pmuv3_driver;
	perfmon_vpmu_init();

	err = perfmon_reserve_init();
	if (err)
		return err;

	err = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "perfmon:online", cpu_arrives, cpu_leaves);
	if (err < 0)
		goto undo_reserve;
	hotplug_state = err;

	err = perfmon_lifecycle_init();
	if (err)
		goto undo_hotplug;

	err = perfmon_proc_init();
	if (err)
		goto undo_lifecycle;

	err = perfmon_device_init();
	if (err)
		goto undo_proc;

	return 0;

undo_proc:
	perfmon_proc_exit();
undo_lifecycle:
	perfmon_lifecycle_exit();
undo_hotplug:
	cpuhp_remove_state(hotplug_state);
undo_reserve:
	perfmon_reserve_exit();
	return err;
}

static void __exit perfmon_exit(void)
{
	perfmon_device_exit();
	perfmon_proc_exit();
	perfmon_lifecycle_exit();
	cpuhp_remove_state(hotplug_state);
	perfmon_reserve_exit();
	perfmon_vpmu_exit();
}

module_init(perfmon_init);
module_exit(perfmon_exit);

MODULE_DESCRIPTION("Per-thread and per-CPU performance counter contexts");
MODULE_LICENSE("GPL");
MODULE_VERSION(PERFMON_VERSION);
