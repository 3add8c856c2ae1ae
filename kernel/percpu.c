// SPDX-License-Identifier: GPL-2.0
/* Contexts on CPUs.  Each has a bank of its own, and is resident for as long as its CPU is online. */
#include <linux/slab.h>
#include <linux/smp.h>

#include "percpu.h"
#include "reserve.h"
#include "topology.h"

struct perfmon_percpu {
	struct list_head node;
	pid_t owner;
	struct perfmon_vpmu vpmu;
	struct perfmon_bank bank;
	u64 storage[];
};

/* The hotplug callbacks take it, so a CPU with a resident stays while it is held. */
static DEFINE_MUTEX(percpu_lock);
static LIST_HEAD(percpu_contexts);
static atomic_t nr_loaded;

static void enter_cpu(void *data)
{
	struct perfmon_percpu *percpu = data;

	perfmon_vpmu_enter(&percpu->vpmu, &percpu->bank);
}

static void leave_cpu(void *data)
{
	struct perfmon_percpu *percpu = data;

	perfmon_vpmu_leave(&percpu->vpmu);
}

static void set_resident(struct perfmon_percpu *percpu, bool resident)
{
	lockdep_assert_held(&percpu_lock);

	if (resident != (percpu->vpmu.cpu >= 0))
		WARN_ON_ONCE(smp_call_function_single(
			percpu->bank.cpu, resident ? enter_cpu : leave_cpu, percpu, true));
}

static int attach(struct perfmon_context *context, struct perfmon_percpu *percpu, unsigned int cpu)
{
	const struct perfmon_program *program = context->program;
	int err = perfmon_reserve_bank(&percpu->bank, cpu, program->needed);

	if (err)
		return err;

	/* The first CPU of its type came online after the PMCs were written. */
	if (percpu->bank.type >= program->nr_types) {
		perfmon_release_bank(&percpu->bank);
		return -ENODEV;
	}

	perfmon_vpmu_set_up(&percpu->vpmu, program, percpu->storage, program->needed);
	raw_spin_lock(&context->lock);
	perfmon_context_add_member(context, &percpu->vpmu);
	raw_spin_unlock(&context->lock);

	percpu->owner = task_tgid_nr(current);
	list_add_tail(&percpu->node, &percpu_contexts);
	set_resident(percpu, true);
	return 0;
}

static int percpu_load(struct perfmon_context *context, const struct perfmon_load *request)
{
	struct perfmon_percpu *percpu;
	int err;

	if (request->flags)
		return -EINVAL;

	err = perfmon_access_check_cpu(&context->access) ?: perfmon_cpu_core_type(request->target);
	if (err < 0)
		return err;

	percpu = kvzalloc(sizeof(*percpu) + perfmon_context_storage(context), GFP_KERNEL_ACCOUNT);
	if (!percpu)
		return -ENOMEM;

	mutex_lock(&percpu_lock);
	err = attach(context, percpu, request->target);
	mutex_unlock(&percpu_lock);

	if (err)
		kvfree(percpu);
	return err;
}

static void percpu_unload(struct perfmon_context *context)
{
	struct perfmon_percpu *percpu = list_first_entry(&context->members, struct perfmon_percpu,
							 vpmu.member);

	mutex_lock(&percpu_lock);
	set_resident(percpu, false);
	list_del(&percpu->node);
	perfmon_release_bank(&percpu->bank);
	mutex_unlock(&percpu_lock);

	perfmon_context_retire(&percpu->vpmu);
	kvfree(percpu);
}

static int percpu_describe(const struct perfmon_access *access, struct perfmon_pmu *request)
{
	int index = perfmon_cpu_core_type(request->target);
	const struct perfmon_core_type *type;

	if (index < 0)
		return index;

	type = perfmon_core_type(index);
	request->implemented = type->implemented;
	request->available = perfmon_free_counters(request->target);
	request->core_type = index;
	request->perf_type = type->pmu->type;
	strscpy(request->model, type->pmu->name, sizeof(request->model));
	return 0;
}

const struct perfmon_target_ops perfmon_cpu_target = {
	.load = percpu_load,
	.unload = percpu_unload,
	.describe = percpu_describe,
	.nr_loaded = &nr_loaded,
};

static void set_all_resident(unsigned int cpu, bool resident)
{
	struct perfmon_percpu *percpu;

	list_for_each_entry(percpu, &percpu_contexts, node) {
		if (percpu->bank.cpu == cpu)
			set_resident(percpu, resident);
	}
}

/*
 * A context arrives before its counters and leaves after them.  It thereby
 * records a loss, as it should: the CPU works before and after these callbacks.
 */
void perfmon_percpu_add_cpu(unsigned int cpu)
{
	mutex_lock(&percpu_lock);
	set_all_resident(cpu, true);
	perfmon_reserve_add_cpu(cpu);
	mutex_unlock(&percpu_lock);
}

void perfmon_percpu_remove_cpu(unsigned int cpu)
{
	mutex_lock(&percpu_lock);
	perfmon_reserve_remove_cpu(cpu);
	set_all_resident(cpu, false);
	mutex_unlock(&percpu_lock);
}

pid_t perfmon_percpu_owner(unsigned int cpu)
{
	struct perfmon_percpu *percpu;
	pid_t owner = 0;

	mutex_lock(&percpu_lock);
	list_for_each_entry(percpu, &percpu_contexts, node) {
		if (percpu->bank.cpu == cpu) {
			owner = percpu->owner;
			break;
		}
	}
	mutex_unlock(&percpu_lock);

	return owner;
}
