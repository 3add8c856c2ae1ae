// SPDX-License-Identifier: GPL-2.0
/* A context's life: programming, loading, starting, and the comings and goings of its members. */
#include <linux/slab.h>
#include <linux/smp.h>

#include "context.h"
#include "driver.h"

#define DEFAULT_TURN_NS (2 * NSEC_PER_MSEC)
#define MIN_TURN_NS	(100 * NSEC_PER_USEC)
#define MAX_TURN_NS	(KTIME_MAX / 4)

static void release_if_idle(struct work_struct *work)
{
	struct perfmon_context *context = container_of(work, struct perfmon_context, idle_work);

	mutex_lock(&context->mutex);
	/* Only a member, or the holder of the mutex, can add a member. */
	if (context->target && context->target->release_counters && list_empty(&context->members))
		context->target->release_counters(context);
	mutex_unlock(&context->mutex);
}

struct perfmon_context *perfmon_context_create(void)
{
	struct perfmon_context *context = kzalloc(sizeof(*context), GFP_KERNEL_ACCOUNT);

	if (!context)
		return NULL;

	if (!zalloc_cpumask_var(&context->cpus, GFP_KERNEL_ACCOUNT)) {
		kfree(context);
		return NULL;
	}
	perfmon_access_init(&context->access);
	mutex_init(&context->mutex);
	raw_spin_lock_init(&context->lock);
	INIT_LIST_HEAD(&context->members);
	INIT_WORK(&context->idle_work, release_if_idle);
	return context;
}

/* What a context costs once it has @program. */
static size_t footprint(const struct perfmon_program *program)
{
	if (!program)
		return 0;

	return sizeof(struct perfmon_context) + perfmon_program_size(program) +
	       2 * perfmon_tally_words(program) * sizeof(u64);
}

void perfmon_context_destroy(struct perfmon_context *context)
{
	mutex_lock(&context->mutex);
	perfmon_context_unload(context);
	mutex_unlock(&context->mutex);
	cancel_work_sync(&context->idle_work);

	if (context->sampler)
		perfmon_sampler_release(context->sampler, &context->access);
	perfmon_access_uncharge(&context->access, footprint(context->program));
	perfmon_access_exit(&context->access);
	perfmon_program_free(context->program);
	kvfree(context->retired);
	free_cpumask_var(context->cpus);
	mutex_destroy(&context->mutex);
	kfree(context);
}

static int adopt_program(struct perfmon_context *context, struct perfmon_program *program)
{
	int err = perfmon_access_charge(&context->access, footprint(program));
	u64 *tallies;

	if (err)
		return err;

	tallies = kvcalloc(2 * perfmon_tally_words(program), sizeof(u64), GFP_KERNEL_ACCOUNT);
	perfmon_access_uncharge(&context->access, footprint(tallies ? context->program : program));
	if (!tallies)
		return -ENOMEM;

	if (context->program)
		perfmon_tally_convert(program, tallies, context->program, context->retired);

	perfmon_program_free(context->program);
	kvfree(context->retired);
	context->program = program;
	context->retired = tallies;
	context->losses = 0;
	context->lost_threads = 0;
	context->sum = tallies + perfmon_tally_words(program);
	return 0;
}

int perfmon_context_write_pmcs(struct perfmon_context *context, const struct perfmon_pmc *pmcs,
			       unsigned int nr_pmcs)
{
	struct perfmon_program *program;
	int err;

	if (context->target || context->sampler)
		return -EBUSY;

	err = perfmon_access_check_pmcs(&context->access, pmcs, nr_pmcs);
	if (err)
		return err;

	program = perfmon_program_create(context->program, pmcs, nr_pmcs);
	if (IS_ERR(program))
		return PTR_ERR(program);

	err = adopt_program(context, program);
	if (err)
		perfmon_program_free(program);
	return err;
}

int perfmon_context_sample(struct perfmon_context *context, const struct perfmon_sampling *request,
			   const struct perfmon_period *periods)
{
	struct perfmon_sampler *sampler;

	if (context->target || context->sampler)
		return -EBUSY;
	if (!context->program)
		return -ENOENT;

	sampler = perfmon_sampler_create(&context->access, context->program, request, periods);
	if (IS_ERR(sampler))
		return PTR_ERR(sampler);

	/* Pairs with the acquire in find_rings(). */
	smp_store_release(&context->sampler, sampler);
	return 0;
}

static void set_target(struct perfmon_context *context, const struct perfmon_target_ops *target)
{
	context->target = target;
	if (context->sampler)
		WRITE_ONCE(context->sampler->loaded, !!target);
}

int perfmon_context_load(struct perfmon_context *context, const struct perfmon_target_ops *target,
			 const struct perfmon_load *request)
{
	int err;

	if (context->target)
		return -EEXIST;
	if (!context->program)
		return -ENODATA;
	if (context->sampler && !perfmon_sampler_suits(context->sampler, request))
		return -EINVAL;

	context->turn_ns = clamp_t(u64, request->switch_ns ?: DEFAULT_TURN_NS, MIN_TURN_NS,
				   MAX_TURN_NS);
	context->next_set = context->program->counters[0].set;
	context->inherit = request->flags & PERFMON_LOAD_INHERIT;
	err = target->load(context, request);
	if (err)
		return err;

	set_target(context, target);
	atomic_inc(target->nr_loaded);
	return 0;
}

int perfmon_context_unload(struct perfmon_context *context)
{
	const struct perfmon_target_ops *target = context->target;

	if (!target)
		return -ENOTCONN;

	/* Members leave one by one, but they all stop now, and no more are born. */
	raw_spin_lock(&context->lock);
	WRITE_ONCE(context->inherit, false);
	raw_spin_unlock(&context->lock);
	perfmon_context_set_started(context, false);

	target->unload(context);
	if (target->release_counters)
		target->release_counters(context);
	set_target(context, NULL);
	atomic_dec(target->nr_loaded);
	return 0;
}

/*
 * A member that moves before the IPI arrives does the same work itself, as it
 * leaves one CPU and enters the next.
 */
void perfmon_context_sync(struct perfmon_context *context)
{
	struct perfmon_vpmu *vpmu;

	lockdep_assert_held(&context->mutex);

	cpumask_clear(context->cpus);
	raw_spin_lock(&context->lock);
	list_for_each_entry(vpmu, &context->members, member) {
		/* Pairs with the release in perfmon_vpmu_leave(). */
		int cpu = smp_load_acquire(&vpmu->cpu);

		if (cpu >= 0)
			__cpumask_set_cpu(cpu, context->cpus);
	}
	raw_spin_unlock(&context->lock);

	on_each_cpu_mask(context->cpus, perfmon_vpmu_sync, context, true);
}

int perfmon_context_set_started(struct perfmon_context *context, bool started)
{
	struct perfmon_vpmu *vpmu;

	if (!context->target)
		return -ENOTCONN;

	raw_spin_lock(&context->lock);
	list_for_each_entry(vpmu, &context->members, member) {
		WRITE_ONCE(vpmu->start_on_exec, false);
		WRITE_ONCE(vpmu->started, started);
	}
	raw_spin_unlock(&context->lock);

	/* Pairs with the barrier in perfmon_vpmu_enter(). */
	smp_mb();
	perfmon_context_sync(context);
	return 0;
}

bool perfmon_context_is_plain(const struct perfmon_context *context)
{
	size_t tally_size = perfmon_tally_words(context->program) * sizeof(u64);

	return perfmon_program_is_plain(context->program) && !context->losses &&
	       !memchr_inv(context->retired, 0, tally_size);
}

size_t perfmon_context_storage(const struct perfmon_context *context)
{
	return perfmon_vpmu_storage(context->program) + perfmon_periods_size(context->sampler);
}

void perfmon_context_add_member(struct perfmon_context *context, struct perfmon_vpmu *vpmu)
{
	/* Or its user could watch the event of their choice in everyone's threads. */
	bool parks = !context->access.privileged &&
		     (perfmon_driver.is_exposed || perfmon_access_user_reads());

	lockdep_assert_held(&context->lock);

	vpmu->context = context;
	perfmon_vpmu_set_duties(vpmu, context->sampler, parks);
	vpmu->turn_ns = context->turn_ns;
	vpmu->turn_left_ns = context->turn_ns;
	vpmu->set = context->next_set;

	context->next_set = perfmon_program_next_set(context->program, vpmu->set);
	list_add_tail(&vpmu->member, &context->members);
}

void perfmon_context_lose_thread(struct perfmon_context *context, u32 cause)
{
	raw_spin_lock(&context->lock);
	context->losses |= cause;
	context->lost_threads++;
	raw_spin_unlock(&context->lock);
}

void perfmon_context_retire(struct perfmon_vpmu *vpmu)
{
	struct perfmon_context *context = vpmu->context;

	raw_spin_lock(&context->lock);
	perfmon_tally_add(context->program, context->retired, vpmu->tally);
	context->losses |= vpmu->losses;
	list_del(&vpmu->member);
	/* Still under the lock, which is all that keeps the context from being freed. */
	if (list_empty(&context->members))
		queue_work(system_unbound_wq, &context->idle_work);
	raw_spin_unlock(&context->lock);
}
