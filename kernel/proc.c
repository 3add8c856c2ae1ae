// SPDX-License-Identifier: GPL-2.0
/* /proc/perfmon.  Reading it interrupts no CPU and allocates no counter. */
#include <linux/pid_namespace.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#include "percpu.h"
#include "proc.h"
#include "reserve.h"
#include "selftest.h"
#include "thread.h"
#include "topology.h"

#define KEY_WIDTH 26
#define MACHINE	  (-1)

static void show_key(struct seq_file *file, int cpu, const char *key)
{
	seq_setwidth(file, KEY_WIDTH);
	if (cpu != MACHINE)
		seq_printf(file, "CPU%-2d ", cpu);
	seq_puts(file, key);
	seq_pad(file, ':');
	seq_putc(file, ' ');
}

static __printf(4, 5) void show(struct seq_file *file, int cpu, const char *key, const char *format,
				...)
{
	va_list args;

	show_key(file, cpu, key);
	va_start(args, format);
	seq_vprintf(file, format, args);
	va_end(args);
	seq_putc(file, '\n');
}

static unsigned long online_core_types(void)
{
	unsigned long types = 0;
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		int type = perfmon_cpu_core_type(cpu);

		if (type >= 0)
			types |= BIT(type);
	}
	return types;
}

static void show_models(struct seq_file *file, unsigned long types)
{
	const char *separator = "";
	unsigned int type;

	show_key(file, MACHINE, "model");
	for_each_set_bit(type, &types, PERFMON_MAX_TYPES) {
		seq_printf(file, "%s%s", separator, perfmon_core_type(type)->pmu->name);
		separator = ", ";
	}
	seq_puts(file, types ? "\n" : "none\n");
}

static u64 common_ovfl_mask(unsigned long types)
{
	u64 mask = types ? ~0ULL : 0;
	unsigned int type;

	for_each_set_bit(type, &types, PERFMON_MAX_TYPES)
		mask &= perfmon_core_type(type)->ovfl_mask;

	return mask;
}

static void show_machine(struct seq_file *file)
{
	unsigned long types = online_core_types();
	char obstacle[PERFMON_OBSTACLE_SIZE];

	show(file, MACHINE, "perfmon version", PERFMON_VERSION);
	show(file, MACHINE, "status", "%s",
	     perfmon_obstacle(obstacle, sizeof(obstacle)) ? obstacle : "ok, self-test passed");
	show_models(file, types);
	show(file, MACHINE, "mode", "%s", hweight_long(types) > 1 ? "generic" : "native");
	show(file, MACHINE, "driver", "%s", perfmon_driver.name);
	show(file, MACHINE, "ovfl_mask", "0x%llx", common_ovfl_mask(types));
	show(file, MACHINE, "implemented pmcs", "0x%llx", perfmon_common_counters());
	show(file, MACHINE, "available pmcs", "0x%llx", perfmon_thread_counters(0, true));
	show(file, MACHINE, "proc_sessions", "%d", atomic_read(perfmon_thread_target.nr_loaded));
	show(file, MACHINE, "sys_sessions", "%d", atomic_read(perfmon_cpu_target.nr_loaded));
}

/* As the reader's pid namespace knows it, and -1 if it does not. */
static pid_t owner_of(unsigned int cpu)
{
	pid_t owner = perfmon_thread_running(cpu) ?: perfmon_percpu_owner(cpu);

	rcu_read_lock();
	owner = pid_vnr(find_pid_ns(owner, &init_pid_ns));
	rcu_read_unlock();

	return owner ?: -1;
}

static void show_cpu(struct seq_file *file, int cpu)
{
	struct perfmon_pmu pmu = { .target = cpu, .model = "none" };

	if (perfmon_cpu_target.describe(NULL, &pmu) == -ENXIO)
		return;

	show(file, cpu, "model", "%s", pmu.model);
	show(file, cpu, "implemented pmcs", "0x%llx", pmu.implemented);
	show(file, cpu, "available pmcs", "0x%llx", pmu.available);
	show(file, cpu, "owner", "%d", owner_of(cpu));
	show(file, cpu, "activations", "%llu", perfmon_vpmu_activations(cpu));
	show(file, cpu, "overflow intrs", "%llu", perfmon_reserve_wraps(cpu));
}

static int perfmon_proc_show(struct seq_file *file, void *unused)
{
	unsigned int cpu;

	show_machine(file);
	for_each_online_cpu(cpu)
		show_cpu(file, cpu);

	return 0;
}

int perfmon_proc_init(void)
{
	return proc_create_single("perfmon", 0444, NULL, perfmon_proc_show) ? 0 : -ENOMEM;
}

void perfmon_proc_exit(void)
{
	remove_proc_entry("perfmon", NULL);
}
