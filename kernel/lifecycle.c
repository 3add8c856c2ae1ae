// SPDX-License-Identifier: GPL-2.0
/* Hears through tracepoints of every fork, exec and exit, and of what may disturb a page. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/binfmts.h>
#include <linux/interrupt.h>
#include <linux/tracepoint.h>
#include <trace/events/irq.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "compat.h"
#include "lifecycle.h"
#include "page.h"
#include "thread.h"

#if PERFMON_HAS_CSD_TRACEPOINT
#include <trace/events/csd.h>
#endif

static void probe_task_newtask(void *data, struct task_struct *child, unsigned long clone_flags)
{
	perfmon_thread_forked(child);
}

static void probe_sched_process_exec(void *data, struct task_struct *task, pid_t old_pid,
				     struct linux_binprm *bprm)
{
	perfmon_pages_abandon();
	perfmon_thread_execed(bprm);
}

static void probe_sched_process_exit(void *data, struct task_struct *task)
{
	perfmon_pages_abandon();
	perfmon_thread_exited();
}

/* Perf does its work in the PMU's interrupt, in timers and in IPIs, and all three end here. */
static void probe_irq_handler_exit(void *data, int irq, struct irqaction *action, int result)
{
	perfmon_pages_refresh();
}

#if PERFMON_HAS_CSD_TRACEPOINT
/* For a thread's own system calls, perf makes the same cross-CPU calls without an interrupt. */
static void probe_csd_function_exit(void *data, smp_call_func_t function, call_single_data_t *csd)
{
	if (!in_hardirq())
		perfmon_pages_refresh();
}
#endif

struct probe {
	const char *name;
	void *function;
	bool for_pages; /* it costs every interrupt something, so it needs user_reads */
	struct tracepoint *tracepoint; /* not exported, so found by name */
};

static struct probe probes[] = {
	{ "task_newtask", probe_task_newtask },
	{ "sched_process_exec", probe_sched_process_exec },
	{ "sched_process_exit", probe_sched_process_exit },
	{ "irq_handler_exit", probe_irq_handler_exit, true },
#if PERFMON_HAS_CSD_TRACEPOINT
	{ "csd_function_exit", probe_csd_function_exit, true },
#endif
};

static void match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct probe *probe = data;

	if (!strcmp(tracepoint->name, probe->name))
		probe->tracepoint = tracepoint;
}

static int register_probe(struct probe *probe)
{
	if (probe->for_pages && !perfmon_access_user_reads())
		return 0;

	for_each_kernel_tracepoint(match_tracepoint, probe);
	if (!probe->tracepoint) {
		pr_err("this kernel has no %s tracepoint\n", probe->name);
		return -ENOENT;
	}
	return tracepoint_probe_register(probe->tracepoint, probe->function, NULL);
}

static void unregister_probes(unsigned int count)
{
	const struct probe *probe;

	for (probe = probes; probe < probes + count; probe++) {
		if (probe->tracepoint)
			tracepoint_probe_unregister(probe->tracepoint, probe->function, NULL);
	}
	tracepoint_synchronize_unregister();
}

int perfmon_lifecycle_init(void)
{
	unsigned int i;
	int err;

	/* Registration takes any pointer, so have the compiler check the prototypes. */
	check_trace_callback_type_task_newtask(probe_task_newtask);
	check_trace_callback_type_sched_process_exec(probe_sched_process_exec);
	check_trace_callback_type_sched_process_exit(probe_sched_process_exit);
	check_trace_callback_type_irq_handler_exit(probe_irq_handler_exit);
#if PERFMON_HAS_CSD_TRACEPOINT
	check_trace_callback_type_csd_function_exit(probe_csd_function_exit);
#endif

	for (i = 0; i < ARRAY_SIZE(probes); i++) {
		err = register_probe(&probes[i]);
		if (err) {
			unregister_probes(i);
			return err;
		}
	}
	preempt_notifier_inc();
	return 0;
}

void perfmon_lifecycle_exit(void)
{
	preempt_notifier_dec();
	unregister_probes(ARRAY_SIZE(probes));
}
