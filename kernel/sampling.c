// SPDX-License-Identifier: GPL-2.0
/* Checks a request to sample, and signals or blocks the threads that it samples. */
#include <linux/capability.h>
#include <linux/log2.h>
#include <linux/module.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/task_work.h>

#include "sampling.h"

#define KNOWN_FLAGS (PERFMON_SAMPLING_PER_CPU | PERFMON_SAMPLING_CHAINS | PERFMON_SAMPLING_BLOCK)
#define MAX_PERIOD  (BIT_ULL(62) - 1)

/* So that a ring that is half full still has room for one, and for the padding before it. */
#define MIN_RECORDS 4

/* Debian's kernels export it, and others need not.  NULL until someone asks to block. */
static typeof(task_work_add) *add_task_work;

static int check_request(const struct perfmon_sampling *request)
{
	if (request->flags & ~KNOWN_FLAGS || request->reserved || !valid_signal(request->signal))
		return -EINVAL;
	if (!is_power_of_2(request->ring_size) || request->ring_size < PAGE_SIZE ||
	    request->ring_size > PERFMON_MAX_RING || request->watermark > request->ring_size / 2)
		return -EINVAL;
	if (request->stack_size > PERFMON_MAX_STACK || request->stack_size % sizeof(u64))
		return -EINVAL;
	if (!(request->flags & PERFMON_SAMPLING_BLOCK))
		return 0;

	/* The kernel itself cannot go away, so the symbol is never put. */
	WRITE_ONCE(add_task_work, symbol_get(task_work_add));
	return add_task_work ? 0 : -EOPNOTSUPP;
}

static int add_rule(struct perfmon_sampler *sampler, const struct perfmon_program *program,
		    const struct perfmon_sampling *request, const struct perfmon_period *period)
{
	int index = perfmon_program_find(program, period->set, period->reg);
	struct perfmon_rule *rule;
	bool kernel;

	if (index < 0)
		return index;

	kernel = program->counters[index].kernel_types;
	if (period->events < (kernel ? PERFMON_MIN_KERNEL_PERIOD : PERFMON_MIN_PERIOD) ||
	    period->events > MAX_PERIOD)
		return -EDOM;

	rule = &sampler->rules[index];
	*rule = (struct perfmon_rule){
		.period = period->events,
		.random_mask = period->random_mask,
		.reg = period->reg,
		.capture.max_addresses =
			request->flags & PERFMON_SAMPLING_CHAINS ? PERFMON_MAX_ADDRESSES : 1,
		.capture.stack_size = request->stack_size,
		.capture.kernel = kernel,
	};
	sampler->max_record = sizeof(struct perfmon_sample) + sampler->nr_rules * sizeof(u64) +
			      perfmon_capture_size(&rule->capture);
	if (sampler->max_record > request->ring_size / MIN_RECORDS)
		return -ENOBUFS;

	return kernel ? perfmon_access_check_kernel_addresses() : 0;
}

static int add_rings(struct perfmon_sampler *sampler, struct perfmon_access *access,
		     const struct perfmon_sampling *request)
{
	unsigned int nr_rings = perfmon_sampling_nr_rings(request);
	int err;

	sampler->footprint = struct_size(sampler, rules, sampler->nr_rules) +
			     perfmon_rings_footprint(nr_rings, request->ring_size);
	err = perfmon_access_charge(access, sampler->footprint);
	if (err)
		return err;

	sampler->rings = perfmon_rings_create(nr_rings, request->ring_size,
					      request->watermark ?: request->ring_size / 4);
	if (sampler->rings)
		return 0;

	perfmon_access_uncharge(access, sampler->footprint);
	return -ENOMEM;
}

struct perfmon_sampler *perfmon_sampler_create(struct perfmon_access *access,
					       const struct perfmon_program *program,
					       const struct perfmon_sampling *request,
					       const struct perfmon_period *periods)
{
	int err = program->multiplexed ? -EOPNOTSUPP : check_request(request);
	struct perfmon_sampler *sampler;
	unsigned int i;

	if (err)
		return ERR_PTR(err);

	sampler = kzalloc(struct_size(sampler, rules, program->nr_counters), GFP_KERNEL_ACCOUNT);
	if (!sampler)
		return ERR_PTR(-ENOMEM);

	kref_init(&sampler->kref);
	sampler->pid_ns = access->pid_ns;
	sampler->flags = request->flags;
	sampler->signal = request->signal;
	sampler->nr_rules = program->nr_counters;
	for (i = 0; i < request->nr_periods && !err; i++)
		err = add_rule(sampler, program, request, &periods[i]);

	err = err ?: add_rings(sampler, access, request);
	if (!err)
		return sampler;

	kfree(sampler);
	return ERR_PTR(err);
}

static void free_sampler(struct kref *kref)
{
	kfree(container_of(kref, struct perfmon_sampler, kref));
}

/* The rings go with their charge: a thread may sleep for ever before it runs wait_for_room(). */
void perfmon_sampler_release(struct perfmon_sampler *sampler, struct perfmon_access *access)
{
	if (kref_read(&sampler->kref) > 1)
		synchronize_rcu();
	perfmon_rings_free(sampler->rings);
	perfmon_access_uncharge(access, sampler->footprint);
	kref_put(&sampler->kref, free_sampler);
}

bool perfmon_sampler_suits(const struct perfmon_sampler *sampler,
			   const struct perfmon_load *request)
{
	if (request->target_kind == PERFMON_TARGET_CPU)
		return !sampler->signal && !(sampler->flags & PERFMON_SAMPLING_BLOCK);
	if (request->flags & PERFMON_LOAD_INHERIT)
		return !sampler->signal && sampler->flags & PERFMON_SAMPLING_PER_CPU;
	return true;
}

int perfmon_sampler_admit(struct perfmon_sampler *sampler, const struct perfmon_access *access,
			  struct task_struct *task)
{
	sampler->exec_id = task->self_exec_id;
	sampler->block_limit = ns_capable_noaudit(&init_user_ns, CAP_KILL) ? NULL : access;
	if (sampler->signal && !same_thread_group(task, current))
		return -EPERM;
	if (sampler->flags & PERFMON_SAMPLING_BLOCK)
		return perfmon_access_check_block(access, task);
	return 0;
}

/* A new program has no handler for it. */
void perfmon_sampler_signal(const struct perfmon_sampler *sampler)
{
	if (current->self_exec_id == sampler->exec_id && !current->in_execve)
		send_sig(sampler->signal, current, 1);
}

struct blockage {
	struct callback_head work;
	struct perfmon_sampler *sampler;
	const struct perfmon_writer *writer;
};

static bool must_wait(const struct blockage *blockage)
{
	bool crowded;

	rcu_read_lock();
	crowded = READ_ONCE(blockage->sampler->loaded) && perfmon_ring_is_crowded(blockage->writer);
	rcu_read_unlock();

	return crowded && !signal_pending(current) && !(current->flags & PF_EXITING);
}

/* The reader makes room without entering the kernel, so there is nobody to wake us. */
static void wait_for_room(struct callback_head *work)
{
	struct blockage *blockage = container_of(work, struct blockage, work);

	while (must_wait(blockage))
		schedule_timeout_interruptible(1);

	kref_put(&blockage->sampler->kref, free_sampler);
	kfree(blockage);
	module_put(THIS_MODULE);
}

/* If this fails the thread goes on, and what it then loses is counted. */
void perfmon_sampler_block(struct perfmon_sampler *sampler, const struct perfmon_writer *writer)
{
	struct blockage *blockage;

	/* A privileged context follows a thread into a set-ID program. */
	if (sampler->block_limit && !perfmon_access_owns_current(sampler->block_limit))
		return;
	/* It may stay in the kernel for many samples.  The next one tries again. */
	if (task_work_pending(current))
		return;

	blockage = kmalloc(sizeof(*blockage), GFP_ATOMIC | __GFP_NOWARN);
	if (!blockage)
		return;

	init_task_work(&blockage->work, wait_for_room);
	blockage->sampler = sampler;
	blockage->writer = writer;
	if (add_task_work(current, &blockage->work, TWA_RESUME)) {
		kfree(blockage);
		return;
	}
	/* The work cannot run before this interrupt returns. */
	kref_get(&sampler->kref);
	__module_get(THIS_MODULE);
}

/* A thread may have put the module, and not yet have left wait_for_room(). */
void perfmon_sampling_exit(void)
{
	if (add_task_work)
		synchronize_rcu_tasks();
}
