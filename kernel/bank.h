/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A bank holds borrowed counters on one CPU, in slots that are numbered like
 * registers.  All thread contexts share one bank per CPU, and each CPU context
 * has its own.  Slots are used and changed on that CPU, with interrupts off.
 */
#ifndef PERFMON_BANK_H
#define PERFMON_BANK_H

#include "driver.h"

struct perfmon_slot {
	struct perf_event *event; /* the placeholder; NULL if there is none */
	u64 config;		  /* what it counts; PERFMON_NO_CONFIG if nothing of ours */
	u64 last;		  /* its value when its user last looked */
	bool stuck;		  /* it could not be retargeted, and wants replacing */
};

struct perfmon_bank {
	unsigned int type; /* the CPU's core type */
	u32 loss;	   /* the PERFMON_LOSS_* that explains a slot that fails */
	struct perfmon_slot slots[PERFMON_NR_REGS];

	/* Under reserve_lock. */
	struct list_head node;
	unsigned int cpu;
	bool online;
	u64 wanted; /* the slots that should have a placeholder */
};

/* Begins to count @config.  Most switches find the slot counting it already. */
static inline void perfmon_slot_begin(struct perfmon_slot *slot, u64 config)
{
	/* Perf evicts a pinned event without telling anyone, so every use checks. */
	if (unlikely(!slot->event || slot->event->state != PERF_EVENT_STATE_ACTIVE)) {
		slot->config = PERFMON_NO_CONFIG;
		return;
	}
	if (unlikely(slot->config != config)) {
		bool stuck = perfmon_driver.retarget(slot->event, config);

		WRITE_ONCE(slot->stuck, stuck);
		slot->config = stuck ? PERFMON_NO_CONFIG : config;
	}
	slot->last = perfmon_driver.read(slot->event);
}

/*
 * Adds to @value what the slot has counted since it was begun or last
 * collected.  Returns false if it did not count throughout.
 */
static inline bool perfmon_slot_collect(struct perfmon_slot *slot, u64 config, u64 *value)
{
	bool active;
	u64 now;

	if (unlikely(slot->config != config))
		return false;

	/* What it counted before an eviction is still good. */
	active = slot->event->state == PERF_EVENT_STATE_ACTIVE;
	now = likely(active) ? perfmon_driver.read(slot->event) : local64_read(&slot->event->count);
	WRITE_ONCE(*value, *value + (now - slot->last));
	slot->last = now;
	return active;
}

#endif
