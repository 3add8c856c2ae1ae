// SPDX-License-Identifier: GPL-2.0
/*
 * Contexts on threads.
 *
 * Each monitored thread has a preempt notifier per context.  Whoever unlinks
 * one retires and frees it: the thread as it exits, or an unload.  The two
 * cannot meet, because perfmon_task_visit() never catches a thread in a probe.
 */
#include <linux/preempt.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "reserve.h"
#include "task.h"
#include "thread.h"
#include "topology.h"

struct perfmon_thread {
	struct preempt_notifier notifier;
	struct perfmon_vpmu vpmu;
	struct task_struct *task; /* no reference: it retires before the task is gone */
	u64 storage[];
};

static DEFINE_PER_CPU(pid_t, running_thread);
static atomic_t nr_loaded;

/* Stands in on a core type that was unknown when the PMCs were written: every count is lost. */
static DEFINE_PER_CPU(struct perfmon_bank, empty_bank) = {
	.loss = PERFMON_LOSS_HOTPLUG,
	.slots[0 ... PERFMON_NR_REGS - 1].config = PERFMON_NO_CONFIG,
};

static __always_inline void enter_cpu(struct perfmon_thread *thread)
{
	struct perfmon_bank *bank = this_cpu_ptr(&perfmon_thread_bank);

	if (unlikely(bank->type >= thread->vpmu.program->nr_types))
		bank = this_cpu_ptr(&empty_bank);

	__this_cpu_write(running_thread, current->pid);
	perfmon_vpmu_enter(&thread->vpmu, bank);
}

static void leave_cpu(struct perfmon_thread *thread)
{
	perfmon_vpmu_leave(&thread->vpmu);
	__this_cpu_write(running_thread, 0);
}

/* Unlike switched_out(), this is called with interrupts on. */
static void switched_in(struct preempt_notifier *notifier, int cpu)
{
	unsigned long flags;

	local_irq_save(flags);
	enter_cpu(container_of(notifier, struct perfmon_thread, notifier));
	local_irq_restore(flags);
}

static void switched_out(struct preempt_notifier *notifier, struct task_struct *next)
{
	leave_cpu(container_of(notifier, struct perfmon_thread, notifier));
}

static struct preempt_ops thread_ops = {
	.sched_in = switched_in,
	.sched_out = switched_out,
};

/* The first of our notifiers at or after @link.  KVM has its own on the same list. */
static struct perfmon_thread *first_thread(struct hlist_node *link)
{
	for (; link; link = link->next) {
		struct preempt_notifier *notifier = hlist_entry(link, typeof(*notifier), link);

		if (notifier->ops == &thread_ops)
			return container_of(notifier, struct perfmon_thread, notifier);
	}
	return NULL;
}

#define for_each_context_of(thread, task)                                        \
	for ((thread) = first_thread((task)->preempt_notifiers.first); (thread); \
	     (thread) = first_thread((thread)->notifier.link.next))

static size_t thread_size(const struct perfmon_context *context)
{
	return sizeof(struct perfmon_thread) + perfmon_context_storage(context);
}

static struct perfmon_thread *alloc_thread(struct perfmon_context *context,
					   struct task_struct *task, u64 slots, gfp_t gfp)
{
	int err = perfmon_access_charge(&context->access, thread_size(context));
	struct perfmon_thread *thread;

	if (err)
		return ERR_PTR(err);

	thread = kzalloc(thread_size(context), gfp | __GFP_ACCOUNT | __GFP_NOWARN);
	if (!thread) {
		perfmon_access_uncharge(&context->access, thread_size(context));
		return ERR_PTR(-ENOMEM);
	}
	preempt_notifier_init(&thread->notifier, &thread_ops);
	thread->task = task;
	perfmon_vpmu_set_up(&thread->vpmu, context->program, thread->storage, slots);
	return thread;
}

static void retire_thread(struct perfmon_thread *thread)
{
	struct perfmon_context *context = thread->vpmu.context;

	/* First, while being a member still keeps the context. */
	perfmon_access_uncharge(&context->access, thread_size(context));
	perfmon_context_retire(&thread->vpmu);
	kfree(thread);
}

static u64 taken_slots(struct task_struct *task)
{
	struct perfmon_thread *thread;
	u64 slots = 0;

	for_each_context_of(thread, task)
		slots |= thread->vpmu.slots;

	return slots;
}

static int visit_to_look(struct task_struct *task, void *slots)
{
	*(u64 *)slots = taken_slots(task);
	return task->flags & PF_EXITING ? -ESRCH : 0;
}

static int visit_to_link(struct task_struct *task, void *data)
{
	struct perfmon_thread *thread = data;

	/* It may be past its exit probe, and then nobody would unlink this. */
	if (task->flags & PF_EXITING)
		return -ESRCH;
	if (taken_slots(task) & thread->vpmu.slots)
		return -EAGAIN;

	hlist_add_head(&thread->notifier.link, &task->preempt_notifiers);
	if (task == current)
		enter_cpu(thread);
	return 0;
}

/* With interrupts off. */
static void unlink_thread(struct perfmon_thread *thread)
{
	if (thread->task == current)
		leave_cpu(thread);
	hlist_del(&thread->notifier.link);
}

struct unlink_request {
	const struct perfmon_context *context;
	struct perfmon_thread *unlinked;
};

static int visit_to_unlink(struct task_struct *task, void *data)
{
	struct unlink_request *request = data;
	struct perfmon_thread *thread;

	for_each_context_of(thread, task) {
		if (thread->vpmu.context == request->context) {
			unlink_thread(thread);
			request->unlinked = thread;
			return 0;
		}
	}
	return -ESRCH;
}

/* Holds off the task's exec, and with it any change in who may count it, until put_target(). */
static struct task_struct *get_target(const struct perfmon_access *access, pid_t tid)
{
	struct task_struct *task;
	int err;

	rcu_read_lock();
	task = tid ? get_pid_task(find_vpid(tid), PIDTYPE_PID) : get_task_struct(current);
	rcu_read_unlock();
	if (!task)
		return ERR_PTR(-ESRCH);

	err = down_read_killable(&task->signal->exec_update_lock);
	if (!err) {
		err = perfmon_access_check_task(access, task);
		if (!err)
			return task;
		up_read(&task->signal->exec_update_lock);
	}
	put_task_struct(task);
	return ERR_PTR(err);
}

static void put_target(struct task_struct *task)
{
	up_read(&task->signal->exec_update_lock);
	put_task_struct(task);
}

static int link_thread(struct perfmon_context *context, struct task_struct *task, u64 slots,
		       bool start_on_exec)
{
	struct perfmon_thread *thread = alloc_thread(context, task, slots, GFP_KERNEL);
	int err;

	if (IS_ERR(thread))
		return PTR_ERR(thread);

	thread->vpmu.start_on_exec = start_on_exec;
	thread->vpmu.alone = !context->inherit;
	thread->vpmu.plain = thread->vpmu.alone && perfmon_context_is_plain(context);

	/* A member first: once it is linked, it may fork or exit at any moment. */
	raw_spin_lock(&context->lock);
	perfmon_context_add_member(context, &thread->vpmu);
	raw_spin_unlock(&context->lock);

	err = perfmon_task_visit(task, visit_to_link, thread);
	if (err)
		retire_thread(thread);
	return err;
}

/* -EAGAIN if another context took the same slots on this thread meanwhile. */
static int attach(struct perfmon_context *context, struct task_struct *task, bool start_on_exec)
{
	u64 taken, slots;
	int err;

	if (context->sampler) {
		err = perfmon_sampler_admit(context->sampler, &context->access, task);
		if (err)
			return err;
	}

	err = perfmon_task_visit(task, visit_to_look, &taken);
	if (err)
		return err;

	err = perfmon_reserve_thread_slots(context->program->needed, taken,
					   context->access.privileged, &slots);
	if (err)
		return err;

	err = link_thread(context, task, slots, start_on_exec);
	if (err) {
		perfmon_release_thread_slots(slots);
		return err;
	}
	context->thread_slots = slots;
	return 0;
}

static int thread_load(struct perfmon_context *context, const struct perfmon_load *request)
{
	struct task_struct *task;
	int err;

	if (request->flags & ~(PERFMON_LOAD_INHERIT | PERFMON_LOAD_START_ON_EXEC))
		return -EINVAL;
	if (!perfmon_common_counters())
		return -ENODEV;

	task = get_target(&context->access, request->target);
	if (IS_ERR(task))
		return PTR_ERR(task);

	do {
		err = attach(context, task, request->flags & PERFMON_LOAD_START_ON_EXEC);
	} while (err == -EAGAIN);

	put_target(task);
	return err;
}

static struct task_struct *get_first_member(struct perfmon_context *context)
{
	struct perfmon_thread *thread;
	struct task_struct *task;

	raw_spin_lock(&context->lock);
	thread = list_first_entry_or_null(&context->members, struct perfmon_thread, vpmu.member);
	task = thread ? get_task_struct(thread->task) : NULL;
	raw_spin_unlock(&context->lock);

	return task;
}

static void thread_unload(struct perfmon_context *context)
{
	struct unlink_request request = { .context = context };
	struct task_struct *task;

	while ((task = get_first_member(context))) {
		if (!perfmon_task_visit(task, visit_to_unlink, &request))
			retire_thread(request.unlinked);
		put_task_struct(task);
		cond_resched();
	}
}

static void thread_release_counters(struct perfmon_context *context)
{
	if (context->thread_slots)
		perfmon_release_thread_slots(context->thread_slots);
	context->thread_slots = 0;
}

static int thread_describe(const struct perfmon_access *access, struct perfmon_pmu *request)
{
	struct task_struct *task = get_target(access, request->target);
	u64 taken;
	int err;

	if (IS_ERR(task))
		return PTR_ERR(task);

	err = perfmon_task_visit(task, visit_to_look, &taken);
	put_target(task);
	if (err)
		return err;

	request->implemented = perfmon_common_counters();
	request->available = perfmon_thread_counters(taken, access->privileged);
	return request->implemented ? 0 : -ENODEV;
}

const struct perfmon_target_ops perfmon_thread_target = {
	.load = thread_load,
	.unload = thread_unload,
	.release_counters = thread_release_counters,
	.describe = thread_describe,
	.nr_loaded = &nr_loaded,
};

/* The child has never run, and no visit can reach it before it does. */
static void inherit(struct perfmon_thread *parent, struct task_struct *child)
{
	struct perfmon_context *context = parent->vpmu.context;
	struct perfmon_thread *thread;

	if (!READ_ONCE(context->inherit))
		return;

	thread = alloc_thread(context, child, parent->vpmu.slots, GFP_ATOMIC);
	if (IS_ERR(thread)) {
		perfmon_context_lose_thread(context, PERFMON_LOSS_INHERIT);
		return;
	}

	raw_spin_lock(&context->lock);
	if (context->inherit) {
		thread->vpmu.started = parent->vpmu.started;
		thread->vpmu.start_on_exec = parent->vpmu.start_on_exec;
		perfmon_context_add_member(context, &thread->vpmu);
		hlist_add_head(&thread->notifier.link, &child->preempt_notifiers);
		thread = NULL;
	}
	raw_spin_unlock(&context->lock);

	/* An unload has begun. */
	if (thread) {
		perfmon_access_uncharge(&context->access, thread_size(context));
		kfree(thread);
	}
}

void perfmon_thread_forked(struct task_struct *child)
{
	struct perfmon_thread *thread;

	for_each_context_of(thread, current)
		inherit(thread, child);
}

static void start_on_exec(struct perfmon_vpmu *vpmu)
{
	struct perfmon_context *context = vpmu->context;
	unsigned long flags;

	raw_spin_lock(&context->lock);
	if (vpmu->start_on_exec)
		WRITE_ONCE(vpmu->started, true);
	vpmu->start_on_exec = false;
	raw_spin_unlock(&context->lock);

	local_irq_save(flags);
	perfmon_vpmu_sync(context);
	local_irq_restore(flags);
}

static void leave_context(struct perfmon_thread *thread)
{
	unsigned long flags;

	local_irq_save(flags);
	unlink_thread(thread);
	local_irq_restore(flags);
	retire_thread(thread);
}

void perfmon_thread_execed(const struct linux_binprm *binprm)
{
	struct perfmon_thread *thread, *next;

	for (thread = first_thread(current->preempt_notifiers.first); thread; thread = next) {
		struct perfmon_context *context = thread->vpmu.context;

		next = first_thread(thread->notifier.link.next);
		if (perfmon_access_survives_exec(&context->access, binprm)) {
			start_on_exec(&thread->vpmu);
		} else {
			perfmon_context_lose_thread(context, PERFMON_LOSS_SETUID);
			leave_context(thread);
		}
	}
}

void perfmon_thread_exited(void)
{
	struct perfmon_thread *thread;

	while ((thread = first_thread(current->preempt_notifiers.first)))
		leave_context(thread);
}

pid_t perfmon_thread_running(unsigned int cpu)
{
	return READ_ONCE(*per_cpu_ptr(&running_thread, cpu));
}
