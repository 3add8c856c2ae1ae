// SPDX-License-Identifier: GPL-2.0
/*
 * The switch path: saves and restores virtual PMUs, and gives their sets turns.
 *
 * Restoring notes where the hardware counters stand, and saving adds how far
 * they have moved.  No register is written unless a counter's event changes.
 */
#include <linux/sched/clock.h>

#include "driver.h"
#include "vpmu.h"

/* A turn with less than this to go is not worth another interrupt. */
#define TURN_SLACK_NS (20 * NSEC_PER_USEC)

DEFINE_PER_CPU(struct perfmon_vpmu_cpu, perfmon_vpmu_cpu);

size_t perfmon_vpmu_storage(const struct perfmon_program *program)
{
	return perfmon_tally_words(program) * sizeof(u64) +
	       hweight64(program->needed) * sizeof(struct perfmon_binding);
}

void perfmon_vpmu_set_up(struct perfmon_vpmu *vpmu, const struct perfmon_program *program,
			 u64 *storage, u64 slots)
{
	vpmu->program = program;
	vpmu->arms = program->multiplexed;
	vpmu->cpu = -1;
	vpmu->slots = slots;
	vpmu->tally = storage;
	vpmu->bindings = (struct perfmon_binding *)(storage + perfmon_tally_words(program));
}

static struct perfmon_periods *periods_of(const struct perfmon_vpmu *vpmu)
{
	return (struct perfmon_periods *)(vpmu->bindings + hweight64(vpmu->program->needed));
}

void perfmon_vpmu_set_duties(struct perfmon_vpmu *vpmu, struct perfmon_sampler *sampler, bool parks)
{
	vpmu->parks = parks;
	vpmu->samples = sampler;
	vpmu->arms |= vpmu->samples;
	vpmu->tidies = parks || vpmu->samples;
	if (sampler)
		perfmon_periods_set_up(periods_of(vpmu), sampler, &vpmu->losses);
}

static unsigned int slot_of_rank(const struct perfmon_vpmu *vpmu, unsigned int rank)
{
	return rank < PERFMON_FIXED ? fns(vpmu->slots, rank) : rank;
}

/* Only this core type's encodings are bound, so no PMU is given one that it would misread. */
static noinline void bind(struct perfmon_vpmu *vpmu, struct perfmon_bank *bank)
{
	const struct perfmon_program *program = vpmu->program;
	struct perfmon_count *counts = perfmon_tally_counts(program, vpmu->tally, bank->type);
	unsigned int i;

	vpmu->bank = bank;
	vpmu->crowded = false;
	vpmu->time = &perfmon_tally_times(program, vpmu->tally, bank->type)[vpmu->set];
	vpmu->bindings_end = vpmu->bindings;
	for (i = program->set_start[vpmu->set]; i < program->set_start[vpmu->set + 1]; i++) {
		const struct perfmon_counter *counter = &program->counters[i];

		if (counter->config[bank->type] == PERFMON_NO_CONFIG)
			continue;

		*vpmu->bindings_end++ = (struct perfmon_binding){
			.slot = &bank->slots[slot_of_rank(vpmu, counter->rank)],
			.config = counter->config[bank->type],
			.count = &counts[i],
		};
	}
}

/*
 * The timer is left to expire when its thread leaves, and is only ever brought
 * forward: programming it at each switch would cost more than all the rest.
 */
static noinline void arm_turn_timer(const struct perfmon_vpmu *vpmu)
{
	u64 delay = max_t(s64, vpmu->turn_left_ns, TURN_SLACK_NS);
	struct perfmon_vpmu_cpu *this = this_cpu_ptr(&perfmon_vpmu_cpu);

	if (vpmu->since + delay + TURN_SLACK_NS >= this->turn_deadline)
		return;

	this->turn_deadline = vpmu->since + delay;
	hrtimer_start(&this->turn_timer, ns_to_ktime(delay), HRTIMER_MODE_REL_PINNED_HARD);
}

static noinline void park(struct perfmon_bank *bank, unsigned long slots)
{
	unsigned int i;

	for_each_set_bit(i, &slots, PERFMON_NR_REGS) {
		struct perfmon_slot *slot = &bank->slots[i];

		if (slot->config != slot->idle_config)
			perfmon_slot_retarget(slot, slot->idle_config, perfmon_driver.retarget);
	}
}

/*
 * On x86 some events can use only certain counters, and what earlier users left
 * in the bank may be in the way.  Idle all that is not in use, and try again.
 */
static noinline void make_room(struct perfmon_vpmu *vpmu)
{
	unsigned long unused = GENMASK(PERFMON_NR_REGS - 1, 0);
	struct perfmon_vpmu *other;
	bool any_stuck = false;
	unsigned int i;

	for (i = 0; vpmu->bindings + i != vpmu->bindings_end; i++)
		any_stuck |= vpmu->bindings[i].slot->stuck;
	if (!any_stuck || vpmu->crowded)
		return;

	for_each_resident(other) {
		if (other != vpmu && other->bank == vpmu->bank)
			unused &= ~other->slots;
	}
	park(vpmu->bank, unused);
	vpmu->crowded = !perfmon_driver.restore(vpmu->bindings, vpmu->bindings_end);
}

/* A program that samples has one set. */
static noinline void arm(struct perfmon_vpmu *vpmu)
{
	if (vpmu->samples)
		perfmon_periods_arm(
			periods_of(vpmu), vpmu->bank, vpmu->bindings, vpmu->bindings_end,
			perfmon_tally_counts(vpmu->program, vpmu->tally, vpmu->bank->type));
	else
		arm_turn_timer(vpmu);
}

static __always_inline void restore(struct perfmon_vpmu *vpmu)
{
	vpmu->since = local_clock();
	if (unlikely(!perfmon_driver.restore(vpmu->bindings, vpmu->bindings_end)))
		make_room(vpmu);
	if (vpmu->arms)
		arm(vpmu);
}

static noinline void note_losses(struct perfmon_vpmu *vpmu, u64 elapsed)
{
	const struct perfmon_binding *binding;

	WRITE_ONCE(vpmu->losses, vpmu->losses | READ_ONCE(vpmu->bank->loss));
	for (binding = vpmu->bindings; binding != vpmu->bindings_end; binding++) {
		if (perfmon_slot_counts(binding->slot, binding->config))
			continue;

		/* What it counted before it was evicted is still good. */
		if (binding->slot->config == binding->config)
			perfmon_slot_advance(binding, local64_read(&binding->slot->event->count));
		WRITE_ONCE(binding->count->lost_ns, binding->count->lost_ns + max(elapsed, 1ULL));
	}
}

/* Leaves the counters as restore() does, so a live virtual PMU just goes on. */
static __always_inline void save(struct perfmon_vpmu *vpmu)
{
	u64 elapsed = local_clock() - vpmu->since;

	WRITE_ONCE(*vpmu->time, *vpmu->time + elapsed);
	vpmu->since += elapsed;
	vpmu->turn_left_ns -= elapsed;
	if (unlikely(!perfmon_driver.save(vpmu->bindings, vpmu->bindings_end)))
		note_losses(vpmu, elapsed);
}

/* Only restore() may follow. */
static noinline void save_and_disarm(struct perfmon_vpmu *vpmu)
{
	if (vpmu->samples)
		perfmon_periods_disarm(periods_of(vpmu));
	save(vpmu);
	if (vpmu->samples)
		perfmon_periods_settle(periods_of(vpmu));
}

static bool turn_is_over(const struct perfmon_vpmu *vpmu)
{
	return vpmu->program->multiplexed && vpmu->turn_left_ns <= TURN_SLACK_NS;
}

static noinline void begin_next_turn(struct perfmon_vpmu *vpmu)
{
	vpmu->set = perfmon_program_next_set(vpmu->program, vpmu->set);
	vpmu->turn_left_ns = vpmu->turn_ns;
	bind(vpmu, vpmu->bank);
}

static __always_inline void activate(struct perfmon_vpmu *vpmu)
{
	/* The timer may never catch a thread that runs in brief spells. */
	if (unlikely(turn_is_over(vpmu)))
		begin_next_turn(vpmu);

	__this_cpu_inc(perfmon_vpmu_cpu.activations);
	vpmu->live = true;
	restore(vpmu);
}

static __always_inline void deactivate(struct perfmon_vpmu *vpmu)
{
	vpmu->live = false;
	if (likely(!vpmu->tidies)) {
		save(vpmu);
		return;
	}
	save_and_disarm(vpmu);
	if (vpmu->parks)
		park(vpmu->bank, vpmu->slots);
}

void perfmon_vpmu_enter(struct perfmon_vpmu *vpmu, struct perfmon_bank *bank)
{
	if (unlikely(vpmu->bank != bank))
		bind(vpmu, bank);

	hlist_add_head(&vpmu->resident, &this_cpu_ptr(&perfmon_vpmu_cpu)->residents);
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
		deactivate(vpmu);
	__hlist_del(&vpmu->resident);
	/* A reader that finds it on no CPU also finds the tally complete. */
	smp_store_release(&vpmu->cpu, -1);
}

void perfmon_vpmu_update(struct perfmon_vpmu *vpmu)
{
	bool started = READ_ONCE(vpmu->started);

	if (vpmu->live && started)
		save(vpmu);
	else if (vpmu->live)
		deactivate(vpmu);
	else if (started)
		activate(vpmu);
}

void perfmon_vpmu_sync(void *context)
{
	struct perfmon_vpmu *vpmu = perfmon_vpmu_resident(context);

	if (vpmu)
		perfmon_vpmu_update(vpmu);
}

void perfmon_vpmu_save_users(const struct perfmon_bank *bank)
{
	struct perfmon_vpmu *vpmu;

	for_each_resident(vpmu) {
		if (vpmu->live && vpmu->bank == bank)
			save_and_disarm(vpmu);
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
	if (turn_is_over(vpmu)) {
		begin_next_turn(vpmu);
		restore(vpmu);
	} else {
		arm_turn_timer(vpmu);
	}
}

/* Hotplug may have moved @timer here from another CPU, so it is not used. */
static enum hrtimer_restart turn_timer_expired(struct hrtimer *timer)
{
	struct perfmon_vpmu *vpmu;

	__this_cpu_write(perfmon_vpmu_cpu.turn_deadline, U64_MAX);
	for_each_resident(vpmu) {
		if (vpmu->live && vpmu->program->multiplexed)
			take_turns(vpmu);
	}
	return HRTIMER_NORESTART;
}

u64 perfmon_vpmu_activations(unsigned int cpu)
{
	return READ_ONCE(per_cpu_ptr(&perfmon_vpmu_cpu, cpu)->activations);
}

/* Before anything is resident on @cpu: its timer may have been left pending when it went away. */
void perfmon_vpmu_add_cpu(unsigned int cpu)
{
	struct perfmon_vpmu_cpu *this = per_cpu_ptr(&perfmon_vpmu_cpu, cpu);

	hrtimer_cancel(&this->turn_timer);
	this->turn_deadline = U64_MAX;
}

void perfmon_vpmu_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		struct hrtimer *timer = &per_cpu_ptr(&perfmon_vpmu_cpu, cpu)->turn_timer;

		hrtimer_init(timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
		timer->function = turn_timer_expired;
	}
}

void perfmon_vpmu_exit(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		hrtimer_cancel(&per_cpu_ptr(&perfmon_vpmu_cpu, cpu)->turn_timer);
}
