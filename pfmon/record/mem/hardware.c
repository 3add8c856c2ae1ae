// SPDX-License-Identifier: MIT
/* The processor's own samples of loads and stores. */
#include "base/message.h"
#include "record/mem/hardware_events.h"
#include "record/mem/probe.h"

#define DEVICES "/sys/bus/event_source/devices"

struct hardware {
	struct hardware_events events;
	struct tap *tap;
};

static char *explain(const struct hardware_events *events, int err)
{
	if (err == -EACCES || err == -EPERM)
		return g_strdup_printf("perf_event may not be used; kernel.perf_event_paranoid "
				       "must be at most %d, and a container must allow "
				       "perf_event_open",
				       events->attrs->exclude_kernel ? 2 : 1);
	if (err == -ENOBUFS)
		return g_strdup("its rings exceed the limit on locked memory; raise 'ulimit -l'");
	return g_strdup_printf("the kernel refuses %s (%s); %s", events->is_ibs ? "IBS" : "PEBS",
			       g_strerror(-err),
			       events->is_ibs ? "an old one cannot follow a process with it" :
						"virtual machines seldom have it");
}

/* Returns NULL, or why not, for g_free(). */
static char *open_events(struct hardware *state, pid_t pid)
{
	struct hardware_events *events = &state->events;
	const char *lack = hardware_events_find(events, DEVICES);
	int err;

	if (lack)
		return g_strdup(lack);
	do
		err = tap_open(&state->tap, events->attrs, events->nr, pid);
	while (err == -EINVAL && hardware_events_relax(events));
	return err ? explain(events, err) : NULL;
}

static char *excuse(const struct capture *capture)
{
	struct hardware trial = { 0 };
	char *reason = open_events(&trial, 0);

	tap_close(trial.tap);
	return reason;
}

static int begin(struct watch *watch)
{
	struct hardware *state = watch->state = g_new0(struct hardware, 1);
	g_autofree char *reason = open_events(state, watch->pid);

	if (reason)
		return fail(-EOPNOTSUPP, "cannot sample addresses: %s", reason);
	watch->fd = tap_fd(state->tap);
	watch->period = state->events.attrs->sample_period;
	journal_note(watch->capture->journal,
		     "the source 'hardware' has not been tested on real hardware yet; "
		     "'bursts' gives a second opinion");
	return 0;
}

static void hear_sample(const struct tap_sample *sample, void *data)
{
	struct watch *watch = data;
	struct hardware *state = watch->state;
	unsigned int operation = hardware_events_operation(&state->events, sample);
	const struct access access = {
		.time_ns = sample->time_ns,
		.address = sample->address,
		.reads = !!(operation & PERF_MEM_OP_LOAD),
		.writes = !!(operation & PERF_MEM_OP_STORE),
		.pid = (pid_t)sample->pid,
		.tid = (pid_t)sample->tid,
		.cpu = sample->cpu + 1,
	};

	if (operation)
		watch_add(watch, &access, 1);
}

static int drain(struct watch *watch, bool is_last_time)
{
	struct hardware *state = watch->state;

	watch_lose(watch, tap_drain(state->tap, hear_sample, watch));
	return 0;
}

static void release(struct watch *watch)
{
	struct hardware *state = watch->state;

	if (state)
		tap_close(state->tap);
	g_free(state);
}

const struct probe hardware_probe = {
	.blind_spots =
		"prefetches, accesses by devices and as a rule by the kernel, and whatever "
		"happens while the kernel throttles sampling or lends the counters to others",
	.excuse = excuse,
	.begin = begin,
	.drain = drain,
	.release = release,
};
