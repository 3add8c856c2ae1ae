// SPDX-License-Identifier: GPL-2.0
/* Follows CPUs as they come and go, and the machine as it sleeps and wakes. */
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/suspend.h>

#include "hotplug.h"
#include "percpu.h"
#include "topology.h"

#define BOOT_CPU 0

static enum cpuhp_state hotplug_state;

/* After perf has the CPU, and before any user thread runs on it. */
static int cpu_arrives(unsigned int cpu)
{
	int err = perfmon_topology_add_cpu(cpu);

	if (err)
		return err;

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

/*
 * When the machine sleeps, all CPUs go offline but the boot CPU.  That one loses
 * its registers too, and x86's driver does not restore them, so its
 * placeholders would seem active and count nothing.
 */
static int sleep_changes(struct notifier_block *notifier, unsigned long action, void *unused)
{
	bool wakes = action == PM_POST_SUSPEND || action == PM_POST_HIBERNATION;

	if (!wakes && action != PM_SUSPEND_PREPARE && action != PM_HIBERNATION_PREPARE)
		return NOTIFY_DONE;

	cpus_read_lock();
	if (cpu_online(BOOT_CPU)) {
		/* On waking too: the module or the CPU may have arrived since the preparation. */
		perfmon_percpu_remove_cpu(BOOT_CPU);
		if (wakes)
			perfmon_percpu_add_cpu(BOOT_CPU);
	}
	cpus_read_unlock();

	return NOTIFY_OK;
}

static struct notifier_block sleep_notifier = { .notifier_call = sleep_changes };

int perfmon_hotplug_init(void)
{
	int state, err;

	state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "perfmon:online", cpu_arrives, cpu_leaves);
	if (state < 0)
		return state;

	hotplug_state = state;
	err = register_pm_notifier(&sleep_notifier);
	if (err)
		cpuhp_remove_state(hotplug_state);
	return err;
}

void perfmon_hotplug_exit(void)
{
	unregister_pm_notifier(&sleep_notifier);
	cpuhp_remove_state(hotplug_state);
}
