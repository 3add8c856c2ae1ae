// SPDX-License-Identifier: GPL-2.0
/* perfmon: per-thread and per-CPU PMU contexts, on counters borrowed from perf. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/module.h>
#include <linux/suspend.h>

#include "compat.h"
#include "event.h"
#include "ioctl.h"
#include "lifecycle.h"
#include "percpu.h"
#include "proc.h"
#include "reserve.h"
#include "selftest.h"
#include "topology.h"

#define BOOT_CPU 0

struct perfmon_driver perfmon_driver __ro_after_init;

static char *driver_name;
module_param_named(driver, driver_name, charp, 0444);
MODULE_PARM_DESC(driver, "pmuv3 (arm64 only, and its default) or hosted");

static enum cpuhp_state hotplug_state;

static int __init choose_driver(void)
{
	static const struct perfmon_driver *const drivers[] = {
#ifdef CONFIG_ARM64
		&perfmon_pmuv3_driver,
#endif
		&perfmon_hosted_driver,
	};
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(drivers); i++) {
		if (!driver_name || !strcmp(driver_name, drivers[i]->name)) {
			perfmon_driver = *drivers[i];
			return 0;
		}
	}
	pr_err("there is no driver '%s' for this architecture\n", driver_name);
	return -EINVAL;
}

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

static int __init perfmon_init(void)
{
	int err;

	if (!PERFMON_KERNEL_IS_REVIEWED)
		pr_warn("nobody has checked this module against this version of Linux\n");

	err = choose_driver() ?: perfmon_event_init();
	if (err)
		return err;

	perfmon_vpmu_init();
	perfmon_periods_init();
	perfmon_reserve_init();
	err = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "perfmon:online", cpu_arrives, cpu_leaves);
	if (err < 0)
		goto undo_reserve;
	hotplug_state = err;

	err = register_pm_notifier(&sleep_notifier);
	if (err)
		goto undo_hotplug;

	perfmon_selftest_retry();

	err = perfmon_lifecycle_init();
	if (err)
		goto undo_sleep;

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
undo_sleep:
	unregister_pm_notifier(&sleep_notifier);
undo_hotplug:
	cpuhp_remove_state(hotplug_state);
undo_reserve:
	perfmon_reserve_exit();
	perfmon_topology_exit();
	perfmon_event_exit();
	return err;
}

static void __exit perfmon_exit(void)
{
	perfmon_device_exit();
	perfmon_proc_exit();
	perfmon_lifecycle_exit();
	unregister_pm_notifier(&sleep_notifier);
	cpuhp_remove_state(hotplug_state);
	perfmon_reserve_exit();
	perfmon_topology_exit();
	perfmon_event_exit();
	perfmon_periods_exit();
	perfmon_sampling_exit();
	perfmon_vpmu_exit();
}

module_init(perfmon_init);
module_exit(perfmon_exit);

MODULE_DESCRIPTION("Per-thread and per-CPU performance counter contexts");
MODULE_LICENSE("GPL");
MODULE_VERSION(PERFMON_VERSION);
