// SPDX-License-Identifier: GPL-2.0
#include <linux/cred.h>
#include <linux/sched/task.h>

#include "event.h"

/* Perf checks the creator of a per-CPU event, and our callers have passed checks of our own. */
static const struct cred *creator_cred;

void perfmon_placeholder_overflow(struct perf_event *event, struct perf_sample_data *data,
				  struct pt_regs *regs)
{
	struct perfmon_listener *listener = READ_ONCE(event->overflow_handler_context);

	if (listener)
		listener->overflowed(listener, event, regs);
}

struct perf_event *perfmon_event_create(struct perf_event_attr *attr, unsigned int cpu,
					perf_overflow_handler_t handler)
{
	const struct cred *cred = override_creds(creator_cred);
	struct perf_event *event;

	attr->size = sizeof(*attr);
	event = perf_event_create_kernel_counter(attr, cpu, NULL, handler, NULL);
	revert_creds(cred);

	/* Creation succeeds even if there was no room. */
	if (!IS_ERR(event) && attr->pinned && !perfmon_event_has_counter(event)) {
		perf_event_release_kernel(event);
		return ERR_PTR(-EBUSY);
	}
	return event;
}

int perfmon_event_init(void)
{
	creator_cred = prepare_kernel_cred(&init_task);
	return creator_cred ? 0 : -ENOMEM;
}

void perfmon_event_exit(void)
{
	put_cred(creator_cred);
}
