// SPDX-License-Identifier: GPL-2.0
/* Borrows counters from perf for as long as a context needs them. */
#include <linux/moduleparam.h>
#include <linux/mutex.h>
#include <linux/smp.h>
#include <linux/workqueue.h>

#include "event.h"
#include "reserve.h"
#include "topology.h"
#include "vpmu.h"

/* Perf reports neither an eviction nor a counter becoming free, so we look. */
#define REPAIR_PERIOD (HZ / 4)

/* Of a bank whose CPU has not been seen with a PMU. */
#define NO_TYPE UINT_MAX

/* Placeholders outrank perf's flexible events, root's too. */
static unsigned int spare_counters = 1;
module_param(spare_counters, uint, 0644);
MODULE_PARM_DESC(spare_counters, "General counters that ordinary users must leave free");

DEFINE_PER_CPU(struct perfmon_bank, perfmon_thread_bank);

/* A bank's CPU cannot go away while this is held and the bank is online. */
static DEFINE_MUTEX(reserve_lock);
static LIST_HEAD(banks);
static unsigned int thread_slot_users[PERFMON_NR_REGS];
static u64 thread_slots; /* those with users */
static DEFINE_PER_CPU(u64, past_wraps);

static void repair_banks(struct work_struct *work);
static DECLARE_DELAYED_WORK(repair_work, repair_banks);

static void schedule_repair(void)
{
	queue_delayed_work(system_unbound_wq, &repair_work, REPAIR_PERIOD);
}

/* Not a sampling event, so perf never throttles it.  period.c makes it one for a while. */
static struct perf_event *create_placeholder(const struct perfmon_bank *bank, unsigned int slot)
{
	struct perf_event_attr attr = {
		.type = perfmon_core_type(bank->type)->pmu->type,
		.config = perfmon_arch_idle_event(slot),
		.pinned = 1,
		.exclude_user = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
	};

	return perfmon_event_create(&attr, bank->cpu, perfmon_placeholder_overflow);
}

/* Perf brings the count up to date at each wrap, so its CPU need not be disturbed. */
static u64 placeholder_wraps(const struct perfmon_bank *bank, struct perf_event *event)
{
	return div64_u64(local64_read(&event->count), bank->wrap_period);
}

struct slot_change {
	struct perfmon_bank *bank;
	unsigned int slot;
	struct perf_event *event;
};

static void apply_slot_change(void *data)
{
	struct slot_change *change = data;

	perfmon_vpmu_save_users(change->bank);
	change->bank->slots[change->slot] = (struct perfmon_slot){
		.event = change->event,
		.config = PERFMON_NO_CONFIG,
		.idle_config = change->event ? perfmon_arch_config(change->event) : 0,
	};
	perfmon_vpmu_restore_users(change->bank);
}

static void set_placeholder(struct perfmon_bank *bank, unsigned int slot, struct perf_event *event)
{
	struct slot_change change = { bank, slot, event };

	WARN_ON_ONCE(smp_call_function_single(bank->cpu, apply_slot_change, &change, true));
}

static void empty_slot(struct perfmon_bank *bank, unsigned int slot)
{
	struct perf_event *event = bank->slots[slot].event;

	set_placeholder(bank, slot, NULL);
	per_cpu(past_wraps, bank->cpu) += placeholder_wraps(bank, event);
	perf_event_release_kernel(event);
}

static int fill_slot(struct perfmon_bank *bank, unsigned int slot)
{
	u64 free = perfmon_free_counters(bank->cpu);
	struct perf_event *event;

	if (!perfmon_mask_fits(BIT_ULL(slot), free))
		return -EBUSY;

	event = create_placeholder(bank, slot);
	if (IS_ERR(event))
		return PTR_ERR(event);

	bank->wrap_period = event->hw.sample_period;
	set_placeholder(bank, slot, event);
	return 0;
}

static bool slot_works(const struct perfmon_slot *slot)
{
	return perfmon_event_has_counter(slot->event) && !READ_ONCE(slot->stuck);
}

/* Gives the wanted slots, and no others, a placeholder that works.  Fails if one of @vital lacks it. */
static int update_bank(struct perfmon_bank *bank, u64 vital)
{
	u64 wanted = bank->online ? bank->wanted : 0;
	int slot, result = 0;

	lockdep_assert_held(&reserve_lock);

	for (slot = 0; slot < PERFMON_NR_REGS; slot++) {
		if (bank->slots[slot].event &&
		    !(wanted & BIT_ULL(slot) && slot_works(&bank->slots[slot])))
			empty_slot(bank, slot);
	}
	/* Fixed slots first: perf places pinned events by age, and they must get their counters. */
	for (slot = PERFMON_NR_REGS - 1; slot >= 0; slot--) {
		if (wanted & BIT_ULL(slot) && !bank->slots[slot].event) {
			int err = fill_slot(bank, slot);

			if (err && vital & BIT_ULL(slot))
				result = err;
		}
	}
	return result;
}

static void repair_banks(struct work_struct *work)
{
	struct perfmon_bank *bank;
	u64 wanted = 0;

	mutex_lock(&reserve_lock);
	list_for_each_entry(bank, &banks, node) {
		if (bank->wanted)
			update_bank(bank, 0);
		wanted |= bank->wanted;
	}
	if (wanted)
		schedule_repair();
	mutex_unlock(&reserve_lock);
}

static int update_thread_banks(u64 vital)
{
	unsigned int cpu;
	int result = 0;

	for_each_possible_cpu(cpu) {
		struct perfmon_bank *bank = per_cpu_ptr(&perfmon_thread_bank, cpu);

		bank->wanted = thread_slots;
		result = update_bank(bank, vital) ?: result;
	}
	return result;
}

static void count_thread_slot_users(unsigned long slots, int change)
{
	unsigned int slot;

	for_each_set_bit(slot, &slots, PERFMON_NR_REGS) {
		thread_slot_users[slot] += change;
		if (thread_slot_users[slot])
			thread_slots |= BIT_ULL(slot);
		else
			thread_slots &= ~BIT_ULL(slot);
	}
}

/* Threads take turns on a CPU, so they can all have the slots that its bank holds. */
static u64 thread_counters_on(const struct perfmon_bank *bank)
{
	u64 free = perfmon_free_counters(bank->cpu);
	unsigned int slot;
	u64 held = 0;

	for (slot = 0; slot < PERFMON_NR_REGS; slot++) {
		if (perfmon_event_has_counter(bank->slots[slot].event))
			held |= BIT_ULL(slot);
	}
	return perfmon_mask(perfmon_nr_general(free) + perfmon_nr_general(held), free | held);
}

static u64 thread_counters(u64 taken, bool privileged)
{
	unsigned int spare = privileged ? 0 : min_t(uint, READ_ONCE(spare_counters), PERFMON_FIXED);
	u64 common = perfmon_common_counters();
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		const struct perfmon_bank *bank = per_cpu_ptr(&perfmon_thread_bank, cpu);

		if (bank->online)
			common &= thread_counters_on(bank);
	}
	/* No general counter can stand in for x86's third fixed one. */
	if (!privileged)
		common &= GENMASK_ULL(PERFMON_FIXED + 1, 0);

	return perfmon_mask(perfmon_nr_general(common) - perfmon_nr_general(taken) - spare,
			    common & ~taken);
}

u64 perfmon_thread_counters(u64 taken, bool privileged)
{
	u64 counters;

	mutex_lock(&reserve_lock);
	counters = thread_counters(taken, privileged);
	mutex_unlock(&reserve_lock);

	return counters;
}

/* Slots that other threads already hold come first, since they cost no further counter. */
static u64 choose_thread_slots(u64 needed, u64 taken)
{
	u64 slots = needed & ~PERFMON_GENERAL_REGS;
	unsigned int i;

	for (i = 0; i < perfmon_nr_general(needed); i++) {
		u64 unused = PERFMON_GENERAL_REGS & ~(slots | taken);

		slots |= BIT_ULL(__ffs64(unused & thread_slots ?: unused));
	}
	return slots;
}

static int reserve_thread_slots(u64 needed, u64 taken, bool privileged, u64 *slots)
{
	int err;

	if (!perfmon_mask_fits(needed, thread_counters(taken, privileged)))
		return -EBUSY;

	*slots = choose_thread_slots(needed, taken);
	count_thread_slot_users(*slots, 1);
	err = update_thread_banks(*slots);
	if (err) {
		count_thread_slot_users(*slots, -1);
		update_thread_banks(0);
		return err;
	}
	schedule_repair();
	return 0;
}

int perfmon_reserve_thread_slots(u64 needed, u64 taken, bool privileged, u64 *slots)
{
	int err;

	mutex_lock(&reserve_lock);
	err = reserve_thread_slots(needed, taken, privileged, slots);
	mutex_unlock(&reserve_lock);

	return err;
}

void perfmon_release_thread_slots(u64 slots)
{
	mutex_lock(&reserve_lock);
	count_thread_slot_users(slots, -1);
	update_thread_banks(0);
	mutex_unlock(&reserve_lock);
}

static void add_bank(struct perfmon_bank *bank, unsigned int cpu)
{
	unsigned int slot;

	bank->cpu = cpu;
	bank->type = NO_TYPE;
	bank->loss = PERFMON_LOSS_HOTPLUG;
	for (slot = 0; slot < PERFMON_NR_REGS; slot++)
		bank->slots[slot].config = PERFMON_NO_CONFIG;
	list_add_tail(&bank->node, &banks);
}

static int bring_bank_online(struct perfmon_bank *bank)
{
	int err;

	bank->online = true;
	err = update_bank(bank, bank->wanted);
	WRITE_ONCE(bank->loss, PERFMON_LOSS_EVICTED);
	return err;
}

static void take_bank_offline(struct perfmon_bank *bank)
{
	WRITE_ONCE(bank->loss, PERFMON_LOSS_HOTPLUG);
	bank->online = false;
	update_bank(bank, 0);
}

static void remove_bank(struct perfmon_bank *bank)
{
	take_bank_offline(bank);
	list_del(&bank->node);
}

static int reserve_bank(struct perfmon_bank *bank, unsigned int cpu, u64 needed)
{
	const struct perfmon_bank *neighbour = per_cpu_ptr(&perfmon_thread_bank, cpu);
	int err;

	if (!neighbour->online)
		return -ENXIO;
	if (!perfmon_mask_fits(needed, perfmon_free_counters(cpu)))
		return -EBUSY;

	add_bank(bank, cpu);
	bank->wanted = needed;
	bank->type = neighbour->type;
	err = bring_bank_online(bank);
	if (err) {
		remove_bank(bank);
		return err;
	}
	schedule_repair();
	return 0;
}

int perfmon_reserve_bank(struct perfmon_bank *bank, unsigned int cpu, u64 needed)
{
	int err;

	mutex_lock(&reserve_lock);
	err = reserve_bank(bank, cpu, needed);
	mutex_unlock(&reserve_lock);

	return err;
}

void perfmon_release_bank(struct perfmon_bank *bank)
{
	mutex_lock(&reserve_lock);
	remove_bank(bank);
	mutex_unlock(&reserve_lock);
}

u64 perfmon_reserve_wraps(unsigned int cpu)
{
	struct perfmon_bank *bank;
	unsigned int slot;
	u64 wraps;

	mutex_lock(&reserve_lock);
	wraps = per_cpu(past_wraps, cpu);
	list_for_each_entry(bank, &banks, node) {
		for (slot = 0; bank->cpu == cpu && slot < PERFMON_NR_REGS; slot++) {
			if (bank->slots[slot].event)
				wraps += placeholder_wraps(bank, bank->slots[slot].event);
		}
	}
	mutex_unlock(&reserve_lock);

	return wraps;
}

void perfmon_reserve_add_cpu(unsigned int cpu)
{
	int type = perfmon_cpu_core_type(cpu);
	struct perfmon_bank *bank;

	if (type < 0)
		return;

	mutex_lock(&reserve_lock);
	list_for_each_entry(bank, &banks, node) {
		if (bank->cpu != cpu)
			continue;

		if (bank->type == NO_TYPE)
			bank->type = type;
		/* Its users hold on to the type.  A slot that stays empty is repaired later. */
		if (bank->type == type)
			bring_bank_online(bank);
	}
	mutex_unlock(&reserve_lock);
}

void perfmon_reserve_remove_cpu(unsigned int cpu)
{
	struct perfmon_bank *bank;

	mutex_lock(&reserve_lock);
	list_for_each_entry(bank, &banks, node) {
		if (bank->cpu == cpu)
			take_bank_offline(bank);
	}
	mutex_unlock(&reserve_lock);
}

void perfmon_reserve_init(void)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu)
		add_bank(per_cpu_ptr(&perfmon_thread_bank, cpu), cpu);
}

void perfmon_reserve_exit(void)
{
	cancel_delayed_work_sync(&repair_work);
}
