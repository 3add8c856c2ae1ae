// SPDX-License-Identifier: GPL-2.0
/*
 * The switch path: saves and restores virtual PMUs, and gives their sets turns.
 *
 * Restoring notes where the hardware counters stand, and saving adds how far
 * they have moved.  No register is written unless a counter's event changes.
 */
#include <linux/hrtimer.h>
#include <linux/percpu.h>
#include <linux/sched/clock.h>

#include "vpmu.h"

/* A turn with less than this to go is not worth another interrupt. */
#define TURN_SLACK_NS (20 * NSEC_PER_USEC)

struct vpmu_cpu {
	struct hlist_head residents;
	u64 activations;
	struct hrtimer turn_timer;
	u64 turn_deadline; /* by local_clock(); U64_MAX while the timer is idle */
};

static DEFINE_PER_CPU(struct vpmu_cpu, vpmu_cpu);

#define for_each_resident(vpmu) \
	hlist_for_each_entry(vpmu, &this_cpu_ptr(&vpmu_cpu)->residents, resident)

void perfmon_vpmu_assign_slots(struct perfmon_vpmu *vpmu, unsigned long slots)
{
	unsigned int slot, rank = 0;

	for_each_set_bit(slot, &slots, PERFMON_NR_REGS)
		vpmu->slot_of_rank[slot < PERFMON_FIXED ? rank++ : slot] = slot;
}

/*
 * The timer is left to expire when its thread leaves, and is only ever brought
 * forward: programming it at each switch would cost more than all the rest.
 */
static void arm_turn_timer(const struct perfmon_vpmu *vpmu)
{
	u64 delay = max_t(s64, vpmu->turn_left_ns, TURN_SLACK_NS);
	struct vpmu_cpu *this = this_cpu_ptr(&vpmu_cpu);

	if (vpmu->since + delay + TURN_SLACK_NS >= this->turn_deadline)
		return;

	this->turn_deadline = vpmu->since + delay;
	hrtimer_start(&this->turn_timer, ns_to_ktime(delay), HRTIMER_MODE_REL_PINNED_HARD);
}

static void restore(struct perfmon_vpmu *vpmu)
{
	const struct perfmon_program *program = vpmu->program;
	unsigned int i, end = program->set_start[vpmu->set + 1];
	struct perfmon_bank *bank = vpmu->bank;
	unsigned int type = bank->type;

	vpmu->since = local_clock();
	for (i = program->set_start[vpmu->set]; i < end; i++) {
		const struct perfmon_counter *counter = &program->counters[i];

		if (likely(counter->config[type] != PERFMON_NO_CONFIG))
			perfmon_slot_begin(&bank->slots[vpmu->slot_of_rank[counter->rank]],
					   counter->config[type]);
	}
	if (program->multiplexed)
		arm_turn_timer(vpmu);
}

static noinline void note_loss(struct perfmon_vpmu *vpmu, struct perfmon_count *count, u64 ns)
{
	WRITE_ONCE(vpmu->losses, vpmu->losses | vpmu->bank->loss);
	WRITE_ONCE(count->lost_ns, count->lost_ns + max(ns, 1ULL));
}

/* Leaves the counters as restore() does, so a live virtual PMU just goes on. */
static void save(struct perfmon_vpmu *vpmu)
{
	const struct perfmon_program *program = vpmu->program;
	unsigned int i, end = program->set_start[vpmu->set + 1];
	struct perfmon_bank *bank = vpmu->bank;
	unsigned int type = bank->type;
	struct perfmon_count *counts = perfmon_tally_counts(program, vpmu->tally, type);
	u64 *time = &perfmon_tally_times(program, vpmu->tally, type)[vpmu->set];
	u64 elapsed = local_clock() - vpmu->since;

	for (i = program->set_start[vpmu->set]; i < end; i++) {
		const struct perfmon_counter *counter = &program->counters[i];

		if (likely(counter->config[type] != PERFMON_NO_CONFIG) &&
		    !perfmon_slot_collect(&bank->slots[vpmu->slot_of_rank[counter->rank]],
					  counter->config[type], &counts[i].value))
			note_loss(vpmu, &counts[i], elapsed);
	}
	WRITE_ONCE(*time, *time + elapsed);
	vpmu->since += elapsed;
	vpmu->turn_left_ns -= elapsed;
}

static void activate(struct perfmon_vpmu *vpmu)
{
	__this_cpu_inc(vpmu_cpu.activations);
	vpmu->live = true;
	restore(vpmu);
}

void perfmon_vpmu_enter(struct perfmon_vpmu *vpmu, struct perfmon_bank *bank)
{
	vpmu->bank = bank;
	hlist_add_head(&vpmu->resident, &this_cpu_ptr(&vpmu_cpu)->residents);
	WRITE_ONCE(vpmu->cpu, smp_processor_id());
	/*
	 * Pairs with the barrier in perfmon_context_set_started(): either we
	 * see its `started`, or it sees our `cpu` and sends an IPI.
	 */
	smp_mb();
	if (READ_ONCE(vpmu->started))
		activate(vpmu);
}

void perfmon_vpmu_leave(struct perfmon_vpmu *vpmu)
{
	if (vpmu->live)
		save(vpmu);
	vpmu->live = false;
	__hlist_del(&vpmu->resident);
	/* A reader that finds it on no CPU also finds the tally complete. */
	smp_store_release(&vpmu->cpu, -1);
}

void perfmon_vpmu_sync(void *context)
{
	struct perfmon_vpmu *vpmu;

	for_each_resident(vpmu) {
		if (vpmu->context != context)
			continue;

		if (vpmu->live) {
			save(vpmu);
			vpmu->live = READ_ONCE(vpmu->started);
		} else if (READ_ONCE(vpmu->started)) {
			activate(vpmu);
		}
	}
}

void perfmon_vpmu_save_users(const struct perfmon_bank *bank)
{
	struct perfmon_vpmu *vpmu;

	for_each_resident(vpmu) {
		if (vpmu->live && vpmu->bank == bank)
			save(vpmu);
	}
}

void perfmon_vpmu_restore_users(const struct perfmon_bank *bank)
{
	struct perfmon_vpmu *vpmu;

	for_each_resident(vpmu) {
		if (vpmu->live && vpmu->bank == bank)
			restore(vpmu);
	}
}

static void take_turns(struct perfmon_vpmu *vpmu)
{
	save(vpmu);
	if (vpmu->turn_left_ns > TURN_SLACK_NS) {
		arm_turn_timer(vpmu);
		return;
	}
	vpmu->set = perfmon_program_next_set(vpmu->program, vpmu->set);
	vpmu->turn_left_ns = vpmu->turn_ns;
	restore(vpmu);
}

/* Hotplug may have moved @timer here from another CPU, so it is not used. */
static enum hrtimer_restart turn_timer_expired(struct hrtimer *timer)
{
	struct perfmon_vpmu *vpmu;

	__this_cpu_write(vpmu_cpu.turn_deadline, U64_MAX);
	for_each_resident(vpmu) {
		if (vpmu->live && vpmu->program->multiplexed)
			take_turns(vpmu);
	}
	return HRTIMER_NORESTART;
}

u64 perfmon_vpmu_activations(unsigned int cpu)
{
	return READ_ONCE(per_cpu_ptr(&vpmu_cpu, cpu)->activations);
}

/* Before anything is resident on @cpu: its timer may have been left pending when it went away. */
void perfmon_vpmu_add_cpu(unsigned int cpu)
{
	struct vpmu_cpu *this = per_cpu_ptr(&vpmu_cpu, cpu);

	hrtimer_cancel(&this->turn_timer);
	this->turn_deadline = U64_MAX;
}

void perfmon_vpmu_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct hrtimer *timer = &per_cpu_ptr(&vpmu_cpu, cpu)->turn_timer;

		hrtimer_init(timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
		timer->function = turn_timer_expired;
	}
}

void perfmon_vpmu_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		hrtimer_cancel(&per_cpu_ptr(&vpmu_cpu, cpu)->turn_timer);
}
