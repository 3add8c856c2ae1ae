/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Borrowed counters, and the two loops that the switch path runs over them.
 *
 * The module owns no hardware.  It borrows each counter from perf as a pinned
 * per-CPU event, a placeholder, which a driver can read and can point at
 * another event.  A placeholder never stops: perf handles its wraps and moves
 * it around, and we take differences of its 64-bit value.
 */
#ifndef PERFMON_SLOT_H
#define PERFMON_SLOT_H

#include <linux/perf_event.h>

#include "core.h"

/* Used and changed on its own CPU, with interrupts off. */
struct perfmon_slot {
	struct perf_event *event; /* the placeholder; NULL if there is none */
	u64 config;		  /* what it counts; PERFMON_NO_CONFIG if nothing of ours */
	u64 idle_config; /* what it was made with, which any counter of its kind can take */
	u64 last;	 /* its value when its user last looked */
	bool stuck;	 /* it could not be retargeted, and wants replacing */
};

/* One counter of a virtual PMU, for as long as its set and its CPU stay the same. */
struct perfmon_binding {
	struct perfmon_slot *slot;
	u64 config;
	struct perfmon_count *count;
};

/*
 * A driver passes these to the loops below, which inline them: an indirect
 * call for each counter would cost as much as the work itself.
 *
 * The first returns the value of an active placeholder.  The second makes it
 * count @config, and leaves perf's copy of its state such that perf would
 * restore just that; it stays usable even on failure.
 */
typedef u64 (*perfmon_read_fn)(struct perf_event *event);
typedef int (*perfmon_retarget_fn)(struct perf_event *event, u64 config);

/* Perf evicts a pinned event without telling anyone, so every use checks. */
static inline bool perfmon_slot_counts(const struct perfmon_slot *slot, u64 config)
{
	return slot->config == config && slot->event->state == PERF_EVENT_STATE_ACTIVE;
}

static inline bool perfmon_slot_retarget(struct perfmon_slot *slot, u64 config,
					 perfmon_retarget_fn retarget)
{
	slot->config = PERFMON_NO_CONFIG;
	if (!slot->event || slot->event->state != PERF_EVENT_STATE_ACTIVE)
		return false;

	WRITE_ONCE(slot->stuck, !!retarget(slot->event, config));
	if (!slot->stuck)
		slot->config = config;
	return !slot->stuck;
}

/*
 * Notes where the counters stand.  Most switches find them counting the right
 * events already.  Returns false if it had to skip any.
 */
static __always_inline bool perfmon_slots_restore(const struct perfmon_binding *binding,
						  const struct perfmon_binding *end,
						  perfmon_read_fn read,
						  perfmon_retarget_fn retarget)
{
	bool complete = true;

	for (; binding != end; binding++) {
		struct perfmon_slot *slot = binding->slot;

		if (likely(perfmon_slot_counts(slot, binding->config)) ||
		    perfmon_slot_retarget(slot, binding->config, retarget))
			slot->last = read(slot->event);
		else
			complete = false;
	}
	return complete;
}

static inline void perfmon_slot_advance(const struct perfmon_binding *binding, u64 now)
{
	struct perfmon_slot *slot = binding->slot;

	WRITE_ONCE(binding->count->value, binding->count->value + (now - slot->last));
	slot->last = now;
}

/* Adds how far the counters have moved.  Returns false if it had to skip any. */
static __always_inline bool perfmon_slots_save(const struct perfmon_binding *binding,
					       const struct perfmon_binding *end,
					       perfmon_read_fn read)
{
	bool complete = true;

	for (; binding != end; binding++) {
		if (likely(perfmon_slot_counts(binding->slot, binding->config)))
			perfmon_slot_advance(binding, read(binding->slot->event));
		else
			complete = false;
	}
	return complete;
}

#endif
