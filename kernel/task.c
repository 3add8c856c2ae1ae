// SPDX-License-Identifier: GPL-2.0
/*
 * Safe access to another task's preempt notifiers.
 *
 * The list has no lock, because only its own task is meant to use it, always in
 * the kernel and with preemption off.  Anyone else must catch the task where it
 * cannot be doing so: asleep, in user mode, or waiting on a run queue.  The
 * scheduler's task_call_func() is not exported.
 */
#include <linux/delay.h>
#include <linux/preempt.h>
#include <linux/ptrace.h>
#include <linux/smp.h>
#include <linux/workqueue.h>
#include <asm/irq_regs.h>

#include "task.h"

/* The scheduler's TASK_ON_RQ_QUEUED: on a run queue, and not on its way to another. */
#define ON_RQ_QUEUED 1

struct visit {
	struct task_struct *task;
	perfmon_visit_fn fn;
	void *arg;
	int result;
	atomic_t done;
	struct work_struct work;
	struct preempt_notifier notifier;
};

/* The worker and the caller both keep trying, and only one may succeed. */
static void complete_visit(struct visit *visit)
{
	if (!atomic_xchg(&visit->done, 1))
		visit->result = visit->fn(visit->task, visit->arg);
}

/* The caller's pi_lock holds off wake-ups.  A new task may still be inheriting notifiers. */
static bool is_asleep(struct task_struct *task)
{
	unsigned int state = READ_ONCE(task->__state);

	if (state == TASK_RUNNING || state == TASK_WAKING || state == TASK_NEW)
		return false;

	/* State, then on_rq, then on_cpu, for the reasons given in try_to_wake_up(). */
	smp_rmb();
	if (READ_ONCE(task->on_rq))
		return false;

	/* As above. */
	smp_rmb();
	/* Pairs with finish_task(): the task's last switch is over. */
	return !smp_load_acquire(&task->on_cpu);
}

static bool visit_asleep(struct visit *visit)
{
	raw_spin_lock_irq(&visit->task->pi_lock);
	if (is_asleep(visit->task))
		complete_visit(visit);
	raw_spin_unlock_irq(&visit->task->pi_lock);

	return atomic_read(&visit->done);
}

/* There are no registers if a kernel thread is draining the IPI queue itself. */
static void interrupt_task(void *data)
{
	struct pt_regs *regs = get_irq_regs();
	struct visit *visit = data;

	if (visit->task == current && regs && user_mode(regs))
		complete_visit(visit);
}

static bool visit_in_user_mode(struct visit *visit)
{
	smp_call_function_single(task_cpu(visit->task), interrupt_task, visit, true);
	return atomic_read(&visit->done);
}

static void worker_switched_in(struct preempt_notifier *notifier, int cpu)
{
}

/* Under this CPU's run queue lock, so a task that is queued here can neither run nor move. */
static void worker_switched_out(struct preempt_notifier *notifier, struct task_struct *next)
{
	struct visit *visit = container_of(notifier, struct visit, notifier);

	if (READ_ONCE(visit->task->on_rq) != ON_RQ_QUEUED)
		return;

	/* In the other order, we could see it asleep here and then queued elsewhere. */
	smp_rmb();
	/* The exchange in complete_visit() orders its reads after this one. */
	if (task_cpu(visit->task) == smp_processor_id())
		complete_visit(visit);
}

static struct preempt_ops worker_ops = {
	.sched_in = worker_switched_in,
	.sched_out = worker_switched_out,
};

/* Takes the task's CPU and gives it up again, for the sake of the lock held in between. */
static void displace_task(struct work_struct *work)
{
	struct visit *visit = container_of(work, struct visit, work);

	preempt_notifier_init(&visit->notifier, &worker_ops);
	preempt_disable();
	preempt_notifier_register(&visit->notifier);
	preempt_enable();

	usleep_range(50, 100);

	preempt_disable();
	preempt_notifier_unregister(&visit->notifier);
	preempt_enable();
}

/*
 * The worker catches a task that shares our CPU or hardly leaves the kernel.
 * It cannot displace a real-time task, so we go on trying the other ways.
 */
static void visit_other(struct visit *visit)
{
	INIT_WORK_ONSTACK(&visit->work, displace_task);
	while (!visit_asleep(visit) && !visit_in_user_mode(visit)) {
		queue_work_on(task_cpu(visit->task), system_highpri_wq, &visit->work);
		usleep_range(100, 200);
	}
	cancel_work_sync(&visit->work);
	destroy_work_on_stack(&visit->work);
}

int perfmon_task_visit(struct task_struct *task, perfmon_visit_fn fn, void *arg)
{
	struct visit visit = { .task = task, .fn = fn, .arg = arg };

	might_sleep();
	if (task == current) {
		local_irq_disable();
		complete_visit(&visit);
		local_irq_enable();
	} else {
		visit_other(&visit);
	}
	return visit.result;
}
