/* SPDX-License-Identifier: GPL-2.0 */
/* The per-CPU perf events that the module makes on its callers' behalf. */
#ifndef PERFMON_EVENT_H
#define PERFMON_EVENT_H

#include <linux/perf_event.h>

/* An ERR_PTR() on failure: -EBUSY if it is pinned and there is no room. */
struct perf_event *perfmon_event_create(struct perf_event_attr *attr, unsigned int cpu,
					perf_overflow_handler_t handler);

/* Seen from another CPU, a pinned event is also inactive whenever perf reshuffles its events. */
static inline bool perfmon_event_has_counter(const struct perf_event *event)
{
	return event && READ_ONCE(event->state) >= PERF_EVENT_STATE_INACTIVE;
}

struct perfmon_listener {
	/* Perhaps in an NMI.  Perf has updated and reloaded the counter. */
	void (*overflowed)(struct perfmon_listener *listener, struct perf_event *event,
			   struct pt_regs *regs);
};

/* Perf reports the overflows of sampling events only, so a placeholder is one while it has this. */
static inline void perfmon_placeholder_listen(struct perf_event *event,
					      struct perfmon_listener *listener)
{
	WRITE_ONCE(event->overflow_handler_context, listener);
	WRITE_ONCE(event->attr.sample_period, listener ? event->hw.sample_period : 0);
}

/* Calls the listener, and marks an event as a placeholder. */
void perfmon_placeholder_overflow(struct perf_event *event, struct perf_sample_data *data,
				  struct pt_regs *regs);

static inline bool perfmon_is_placeholder(const struct perf_event *event)
{
	return event->overflow_handler == perfmon_placeholder_overflow;
}

int perfmon_event_init(void);
void perfmon_event_exit(void);

#endif
