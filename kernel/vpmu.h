/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_VPMU_H
#define PERFMON_VPMU_H

#include <linux/hrtimer.h>
#include <linux/percpu.h>

#include "bank.h"
#include "period.h"
#include "tally.h"

struct perfmon_context;

/*
 * A virtual PMU: a context's counts on one thread or one CPU.  It is resident
 * on a CPU while its thread runs there, and live while it is also started.
 * Only that CPU changes it, but its tally may be read from anywhere.
 */
struct perfmon_vpmu {
	const struct perfmon_program *program;
	struct perfmon_context *context; /* only compared, at this level */
	struct list_head member;	 /* under context->lock */
	/* These two are written under context->lock, or by its own thread if it is alone. */
	bool started; /* a sync acts on it */
	bool start_on_exec;
	bool alone; /* its context is on one thread, and can have no other member */
	bool plain; /* as the uapi has it, losses apart; cleared under context->lock */
	bool live;
	bool parks;   /* its counters must count nothing while it is not live */
	bool samples; /* it has periods, behind its bindings */
	bool arms;    /* it samples or is multiplexed: one test for the switch path */
	bool tidies;  /* it samples or parks: likewise */
	bool crowded; /* making room for these bindings has not helped */
	int cpu;      /* where it is resident, or -1 */
	struct hlist_node resident;
	u64 slots; /* in order, they serve the ranks of the program */
	u64 since; /* while live: when it was last saved or restored */
	unsigned int set;
	u32 losses; /* PERFMON_LOSS_* */
	s64 turn_ns;
	s64 turn_left_ns;
	u64 *tally;

	/* Worked out anew when the set or the bank changes. */
	struct perfmon_bank *bank;
	u64 *time; /* the set's, in the tally */
	struct perfmon_binding *bindings, *bindings_end;
};

/* Used on its own CPU, with interrupts off. */
struct perfmon_vpmu_cpu {
	struct hlist_head residents;
	u64 activations;
	struct hrtimer turn_timer;
	u64 turn_deadline; /* by local_clock(); U64_MAX while the timer is idle */
};

DECLARE_PER_CPU(struct perfmon_vpmu_cpu, perfmon_vpmu_cpu);

#define for_each_resident(vpmu) \
	hlist_for_each_entry(vpmu, &this_cpu_ptr(&perfmon_vpmu_cpu)->residents, resident)

/* @context's member on this CPU, or NULL.  It stays there for as long as interrupts are off. */
static inline struct perfmon_vpmu *perfmon_vpmu_resident(const struct perfmon_context *context)
{
	struct perfmon_vpmu *vpmu;

	for_each_resident(vpmu) {
		if (vpmu->context == context)
			break;
	}
	return vpmu;
}

static inline bool perfmon_vpmu_is_plain(const struct perfmon_vpmu *vpmu)
{
	return READ_ONCE(vpmu->plain) && !vpmu->losses;
}

/* On its own CPU: a counter's value, and its set's time, over all core types at the last save. */
static inline u64 perfmon_vpmu_total(const struct perfmon_vpmu *vpmu, unsigned int counter)
{
	return perfmon_tally_total(
		vpmu->program, &perfmon_tally_counts(vpmu->program, vpmu->tally, 0)[counter].value);
}

static inline u64 perfmon_vpmu_total_ns(const struct perfmon_vpmu *vpmu)
{
	return perfmon_tally_total(vpmu->program,
				   &perfmon_tally_times(vpmu->program, vpmu->tally, 0)[vpmu->set]);
}

/* The bytes that a virtual PMU needs behind it, besides perfmon_periods_size(). */
size_t perfmon_vpmu_storage(const struct perfmon_program *program);

/* @vpmu and @storage are zeroed. */
void perfmon_vpmu_set_up(struct perfmon_vpmu *vpmu, const struct perfmon_program *program,
			 u64 *storage, u64 slots);
/* After that, if it samples or parks.  @sampler may be NULL. */
void perfmon_vpmu_set_duties(struct perfmon_vpmu *vpmu, struct perfmon_sampler *sampler,
			     bool parks);

/* These run on the CPU concerned, with interrupts off. */
void perfmon_vpmu_enter(struct perfmon_vpmu *vpmu, struct perfmon_bank *bank);
void perfmon_vpmu_leave(struct perfmon_vpmu *vpmu);
/* Brings a resident's tally up to date, and acts on `started`. */
void perfmon_vpmu_update(struct perfmon_vpmu *vpmu);
/* The same for a context's member here, if it has one. */
void perfmon_vpmu_sync(void *context);
/* Bracket a change to @bank's placeholders. */
void perfmon_vpmu_save_users(const struct perfmon_bank *bank);
void perfmon_vpmu_restore_users(const struct perfmon_bank *bank);

/* How often a virtual PMU has become live on @cpu. */
u64 perfmon_vpmu_activations(unsigned int cpu);

void perfmon_vpmu_init(void);
void perfmon_vpmu_exit(void);
void perfmon_vpmu_add_cpu(unsigned int cpu);

#endif
