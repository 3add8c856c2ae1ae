/* SPDX-License-Identifier: MIT */
/* Taps on a context of the module.  Their events are in the order of their registers. */
#ifndef PMUI_BACKEND_PERFMON_TAP_H
#define PMUI_BACKEND_PERFMON_TAP_H

#include <uapi/perfmon.h>

#include "backend/register.h"
#include "backend/syscall.h"
#include "backend/tap.h"

static __always_inline bool pmui_perfmon_tap_call(const struct pmui_tap *tap,
						  struct pmu_count *counts)
{
	union {
		struct perfmon_self self;
		uint64_t words[1 + PMUI_TAP_MAX_EVENTS];
	} buffer;
	uint64_t ns;

	if (pmui_syscall(SYS_ioctl, tap->fd, PERFMON_IOC_READ_SELF(tap->nr), (long)&buffer))
		return false;
	ns = pmui_tap_time(tap, buffer.self.enabled_ns);
	for (size_t i = 0; i < tap->nr; i++)
		if (!pmui_tap_deliver(&tap->events[i], buffer.self.values[i], ns, counts, false))
			return false;
	return true;
}

/* The page changes only while its thread is in the kernel, so volatile is order enough. */
static __always_inline bool pmui_perfmon_tap_peek(const struct pmui_tap *tap,
						  struct pmu_count *counts, bool is_lone)
{
	const volatile struct perfmon_page *page = tap->page;
	const volatile struct perfmon_page_count *count = page->counts;
	const struct pmui_tap_event *event = tap->events;
	uint64_t *section = tap->section;
	uint32_t sequence = page->sequence, left = page->nr_counts;
	uint64_t ns, now;

	if (!left)
		return false;
	ns = pmui_tap_ticks_to_ns(pmui_register_clock() - page->clock_start, page->clock_mult);
	ns = pmui_tap_time(tap, page->enabled_ns + ns);
	while (pmui_register_read(section, count->counter, &now) &&
	       pmui_tap_deliver(event, count->base + (uint32_t)(now - count->start), ns, counts,
				is_lone)) {
		if (is_lone || !--left) {
			pmui_register_done(section);
			return page->sequence == sequence;
		}
		event++;
		count++;
	}
	pmui_register_done(section);
	return false;
}

#endif
