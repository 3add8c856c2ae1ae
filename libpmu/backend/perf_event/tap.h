/* SPDX-License-Identifier: MIT */
/* Taps on a perf_event group. */
#ifndef PMUI_BACKEND_PERF_EVENT_TAP_H
#define PMUI_BACKEND_PERF_EVENT_TAP_H

#include "backend/perf_event/lane.h"
#include "backend/register.h"
#include "backend/syscall.h"
#include "backend/tap.h"

/* Adds to @attr what it needs to be read from user mode, if the kernel would allow that. */
void pmui_perf_ask_for_register(struct perf_event_attr *attr, const struct pmui_core_type *core);

bool pmui_perf_tap_open(struct pmui_tap *tap, struct pmui_lane *lane);

static __always_inline bool pmui_perf_tap_call(const struct pmui_tap *tap, struct pmu_count *counts)
{
	union {
		struct pmui_perf_values group;
		uint64_t words[3 + PMUI_TAP_MAX_EVENTS];
	} buffer;
	const uint64_t *values = tap->nr == 1 ? buffer.words : buffer.group.values;
	uint64_t ns;

	if (pmui_syscall(SYS_read, tap->fd, (long)&buffer, sizeof(buffer)) <= 0 ||
	    buffer.group.running_ns != buffer.group.enabled_ns)
		return false;

	/* The sums can dip below the baseline for a moment while a child exits. */
	ns = pmui_tap_time(tap, buffer.group.enabled_ns);
	for (size_t i = 0; i < tap->nr; i++)
		if (values[i] < __atomic_load_n(&tap->events[i].baseline, __ATOMIC_RELAXED) ||
		    !pmui_tap_deliver(&tap->events[i], values[i], ns, counts, false))
			return false;
	return ns <= buffer.group.enabled_ns;
}

/* The group's time, if it has always counted. */
static __always_inline bool pmui_perf_peek_time(const struct pmui_tap *tap, uint64_t *ns)
{
	const volatile struct perf_event_mmap_page *page = tap->page;
	uint64_t enabled_ns = page->time_enabled;

#ifdef __x86_64__
	/* The kernel can lose its trust in the TSC at any time. */
	if (!page->cap_user_time)
		return false;
#endif
	if (enabled_ns != page->time_running)
		return false;
	/* Arm's clock takes decades to wrap, so time_mask does not matter. */
	enabled_ns += page->time_offset +
		      pmui_tap_ticks_to_ns(pmui_register_clock(), tap->clock_mult);
	*ns = pmui_tap_time(tap, enabled_ns);
	return true;
}

static __always_inline bool pmui_perf_peek_value(const volatile struct perf_event_mmap_page *page,
						 uint64_t *section, uint64_t spare_bits,
						 uint64_t *total)
{
	uint32_t index = page->index - 1;
	uint64_t now;

	if (index >= PMUI_NR_REGISTERS || !pmui_register_read(section, index, &now))
		return false;
	*total = page->offset + ((int64_t)(now << spare_bits) >> spare_bits);
	return true;
}

/*
 * The kernel rewrites a page only while its thread is interrupted or away, so
 * volatile is order enough.  The leader's page also has the time.
 */
static __always_inline bool pmui_perf_tap_peek(const struct pmui_tap *tap, struct pmu_count *counts,
					       bool is_lone)
{
	const volatile struct perf_event_mmap_page *leader = tap->page, *page = leader;
	const struct pmui_tap_event *event = tap->events;
	uint64_t *section = tap->section;
	uint32_t leader_lock = leader->lock, lock = leader_lock;
	size_t left = tap->nr;
	uint64_t ns, total;

	if (!pmui_perf_peek_time(tap, &ns))
		return false;
	while (pmui_perf_peek_value(page, section, event->spare_bits, &total) &&
	       (is_lone || page->lock == lock) &&
	       pmui_tap_deliver(event, total, ns, counts, is_lone)) {
		if (is_lone || !--left) {
			pmui_register_done(section);
			return leader->lock == leader_lock;
		}
		page = (++event)->view;
		lock = page->lock;
	}
	pmui_register_done(section);
	return false;
}

#endif
