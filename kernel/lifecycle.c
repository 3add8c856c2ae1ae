// SPDX-License-Identifier: GPL-2.0
/* Hears of every fork, exec and exit, through tracepoints. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/binfmts.h>
#include <linux/tracepoint.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "lifecycle.h"
#include "thread.h"

static void probe_task_newtask(void *data, struct task_struct *child, unsigned long clone_flags)
{
	perfmon_thread_forked(child);
}

static void probe_sched_process_exec(void *data, struct task_struct *task, pid_t old_pid,
				     struct linux_binprm *bprm)
{
	perfmon_thread_execed(bprm);
}

static void probe_sched_process_exit(void *data, struct task_struct *task)
{
	perfmon_thread_exited();
}

struct probe {
	const char *name;
	void *function;
	struct tracepoint *tracepoint; /* not exported, so found by name */
};

static struct probe probes[] = {
	{ "task_newtask", probe_task_newtask },
	{ "sched_process_exec", probe_sched_process_exec },
	{ "sched_process_exit", probe_sched_process_exit },
};

static void match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct probe *probe = data;

	if (!strcmp(tracepoint->name, probe->name))
		probe->tracepoint = tracepoint;
}

static int register_probe(struct probe *probe)
{
	for_each_kernel_tracepoint(match_tracepoint, probe);
	if (!probe->tracepoint) {
		pr_err("this kernel has no %s tracepoint\n", probe->name);
		return -ENOENT;
	}
	return tracepoint_probe_register(probe->tracepoint, probe->function, NULL);
}

static void unregister_probes(unsigned int count)
{
	while (count--)
		tracepoint_probe_unregister(probes[count].tracepoint, probes[count].function, NULL);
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
