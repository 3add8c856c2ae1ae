// SPDX-License-Identifier: GPL-2.0
/* perfmon: per-thread and per-CPU PMU contexts, on counters borrowed from perf. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>

#include "compat.h"
#include "device.h"
#include "event.h"
#include "hotplug.h"
#include "lifecycle.h"
#include "proc.h"
#include "reserve.h"
#include "sampling.h"
#include "selftest.h"
#include "topology.h"
#include "vpmu.h"

struct perfmon_driver perfmon_driver __ro_after_init;

static char *driver_name;
module_param_named(driver, driver_name, charp, 0444);
MODULE_PARM_DESC(driver, "pmuv3 (arm64 only, and its default) or hosted");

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

/* The parts that the kernel does not call into by itself. */
static int __init core_init(void)
{
	perfmon_vpmu_init();
	perfmon_periods_init();
	perfmon_reserve_init();
	return perfmon_event_init();
}

static void core_exit(void)
{
	perfmon_reserve_exit();
	perfmon_topology_exit();
	perfmon_event_exit();
	perfmon_periods_exit();
	perfmon_sampling_exit();
	perfmon_vpmu_exit();
}

static int __init perfmon_init(void)
{
	int err;

	if (!PERFMON_KERNEL_IS_REVIEWED)
		pr_warn("nobody has checked this module against this version of Linux\n");

	err = choose_driver() ?: core_init();
	if (err)
		return err;

	err = perfmon_hotplug_init();
	if (err)
		goto undo_core;

	perfmon_selftest_retry();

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
	perfmon_hotplug_exit();
undo_core:
	core_exit();
	return err;
}

static void __exit perfmon_exit(void)
{
	perfmon_device_exit();
	perfmon_proc_exit();
	perfmon_lifecycle_exit();
	perfmon_hotplug_exit();
	core_exit();
}

module_init(perfmon_init);
module_exit(perfmon_exit);

MODULE_DESCRIPTION("Per-thread and per-CPU performance counter contexts");
MODULE_LICENSE("GPL");
MODULE_VERSION(PERFMON_VERSION);
