// SPDX-License-Identifier: MIT
/* Checks a session's wish to sample, and says what has come of it. */
#include <signal.h>
#include <sys/param.h>

#include <uapi/perfmon.h>

#include "backend/perf_event/watch.h"
#include "backend/sampler.h"
#include "base/error.h"
#include "event/model.h"
#include "session/session.h"

#define KNOWN_FLAGS                                                                            \
	(PMU_SAMPLING_CHAINS | PMU_SAMPLING_STACKS | PMU_SAMPLING_TASKS | PMU_SAMPLING_BLOCK | \
	 PMU_SAMPLING_PROMPT)

/* The kernel would lengthen a shorter one without a word. */
#define MIN_CLOCK_PERIOD_NS 10000

#define RING_SIZE	 ((size_t)256 << 10)
#define MAX_RING_SIZE	 ((size_t)1 << 30)
#define STACK_SIZE	 (16 << 10)
#define MAX_STACK_SIZE	 (60 << 10)
/* Copies of stacks want large rings.  All together keep to half the usual limit on locked memory. */
#define STACK_RINGS_SIZE ((size_t)4 << 20)

static int check_settings(const struct pmu_sampling *sampling, const struct pmu_session *session)
{
	const uint32_t many = PMU_SESSION_INHERIT | PMU_SESSION_SYSTEM_WIDE;

	if (sampling->flags & ~KNOWN_FLAGS)
		return pmui_fail(-EINVAL, "unknown sampling flags %#x",
				 sampling->flags & ~KNOWN_FLAGS);
	if (sampling->reserved)
		return pmui_fail(-EINVAL, "sampling.reserved must be 0");
	if (!sampling->periods)
		return pmui_fail_null("array of periods");
	if (sampling->nr_periods > session->list.nr)
		return pmui_fail(-EINVAL, "there are more periods (%zu) than events (%zu)",
				 sampling->nr_periods, session->list.nr);
	if (sampling->ring_size > MAX_RING_SIZE)
		return pmui_fail(-EINVAL, "a ring can have at most %zu bytes", MAX_RING_SIZE);
	if (sampling->stack_size > MAX_STACK_SIZE)
		return pmui_fail(-EINVAL, "a sample can hold at most %d bytes of stack",
				 MAX_STACK_SIZE);
	if (sampling->signal < 0 || sampling->signal > SIGRTMAX)
		return pmui_fail(-EINVAL, "%d is not a signal", sampling->signal);
	if (sampling->signal && session->options.flags & many)
		return pmui_fail(-EINVAL, "a signal at each sample needs threads that are named, "
					  "not inherited or system-wide; poll instead");
	if (sampling->flags & PMU_SAMPLING_BLOCK &&
	    session->options.flags & PMU_SESSION_SYSTEM_WIDE)
		return pmui_fail(-EINVAL, "a whole CPU cannot wait for room in a ring");
	return 0;
}

static unsigned int min_period(const struct pmu_session *session, const struct pmui_event *event)
{
	if (pmui_event_is_hardware(event) && session->backend->id == PMU_BACKEND_PERFMON)
		return PERFMON_MIN_PERIOD;
	return event->traits & PMUI_TRAIT_CLOCK && event->info.unit ? MIN_CLOCK_PERIOD_NS : 1;
}

static int check_period(const struct pmui_event *event, const struct pmu_period *period,
			unsigned int least)
{
	if (period->reserved[0] || period->reserved[1])
		return pmui_fail(-EINVAL, "a period's reserved fields must be 0");
	if (!period->events && !period->random_mask)
		return 0;
	if (period->random_mask > UINT32_MAX)
		return pmui_fail(-EDOM, "the mask of a random period must be from 0 to %#x",
				 UINT32_MAX);
	if (period->events < least || period->events > PMUI_MAX_PERIOD ||
	    period->random_mask > PMUI_MAX_PERIOD - period->events)
		return pmui_fail(-EDOM, "the period of '%s'%s must be from %u to %llu",
				 event->info.name,
				 period->random_mask ? ", with its random part," : "", least,
				 PMUI_MAX_PERIOD);
	return 0;
}

static int set_period(struct pmu_session *session, struct pmui_member *member,
		      const struct pmu_period *period)
{
	struct pmui_event *event = &member->event;
	int err = check_period(event, period, min_period(session, event));

	if (err || !period->events || member->refusal)
		return err;
	if (pmui_event_is_shared(event))
		return pmui_member_concede(
			session, member,
			pmui_fail(-EOPNOTSUPP,
				  "its PMU is shared by several CPUs, and so cannot sample"));
	event->period = period->events;
	event->random_mask = period->random_mask;
	/* Levels make no difference to a clock's count, but they do to its samples. */
	if (event->traits & PMUI_TRAIT_CLOCK)
		event->levels = event->info.levels = event->wanted_levels;
	return 0;
}

static int set_periods(struct pmu_session *session, const struct pmu_sampling *sampling)
{
	bool any = false;
	int err = 0;

	for (size_t i = 0; !err && i < sampling->nr_periods; i++) {
		err = set_period(session, &session->members[i], &sampling->periods[i]);
		any |= sampling->periods[i].events != 0;
	}
	if (!err && !any)
		return pmui_fail(-EDOM, "no event has a period; give one from %u to %llu",
				 min_period(session, &session->members->event), PMUI_MAX_PERIOD);
	return err;
}

static void fill_in_defaults(struct pmu_sampling *sampling, size_t nr_cpus)
{
	size_t size = pmui_sampler_min_ring_size(sampling);
	size_t least = sampling->ring_size ? sampling->ring_size : RING_SIZE;

	if (!(sampling->flags & PMU_SAMPLING_STACKS))
		sampling->stack_size = 0;
	else if (!sampling->stack_size)
		sampling->stack_size = STACK_SIZE;
	sampling->stack_size = roundup(sampling->stack_size, sizeof(uint64_t));
	if (sampling->stack_size && !sampling->ring_size)
		least = MAX(least, STACK_RINGS_SIZE / nr_cpus / 2 + 1);

	while (size < MAX(least, (size_t)PMUI_STACKS_PER_RING * sampling->stack_size))
		size *= 2;
	sampling->ring_size = size;
	sampling->size = sizeof(*sampling);
	sampling->periods = NULL;
	sampling->nr_periods = 0;
}

/*
 * Each of a process's threads would be a context with rings for every CPU, where
 * perf_event's threads share theirs.
 */
static bool suits_perf_event(const struct pmu_session *session, const struct pmu_sampling *sampling)
{
	for (size_t i = 0; i < sampling->nr_periods; i++)
		if (sampling->periods[i].random_mask)
			return false;
	return session->options.flags & PMU_SESSION_PROCESS &&
	       !(sampling->flags & PMU_SAMPLING_BLOCK) &&
	       pmui_backend_is_automatic(session->options.backend) &&
	       !pmui_perf_event_backend.probe();
}

int pmui_sampling_set_up(struct pmu_session *session)
{
	struct pmu_sampling sampling;
	int err = pmui_sampling_import(&sampling, session->options.sampling);

	if (!err)
		err = check_settings(&sampling, session);
	if (!err && suits_perf_event(session, &sampling))
		session->backend = &pmui_perf_event_backend;
	if (!err)
		err = set_periods(session, &sampling);
	if (!err && !session->options.model)
		err = pmui_topology_load(&session->topology);
	if (err)
		return err;

	fill_in_defaults(&sampling, MAX(pmui_cpus_count(&session->topology.online), 1));
	session->sampler = pmui_sampler_create(&sampling, session->nr_events);
	if (!session->sampler)
		return pmui_fail_memory();
	session->sampler->is_best_effort = session->options.flags & PMU_SESSION_BEST_EFFORT;
	return 0;
}

static bool is_sampled(const struct pmui_member *member)
{
	return pmui_member_is_counted(member) && member->event.period;
}

/* perf_event's tallies of a thread are dropped at its exit. */
static bool needs_exits(const struct pmu_session *session, const struct pmui_row *row)
{
	bool has_samples = false, has_companions = false;

	for (size_t i = 0; i < session->nr_members; i++) {
		const struct pmui_member *member = &session->members[i];

		if (pmui_event_is_hardware(&member->event) && row->instances[PMUI_INSTANCE_PERFMON])
			continue;
		has_samples |= is_sampled(member);
		has_companions |= !is_sampled(member);
	}
	return has_samples && has_companions && row->target.flags & PMU_SESSION_INHERIT;
}

int pmui_sampling_watch_row(struct pmu_session *session, struct pmui_row *row)
{
	struct pmui_sampler *sampler = session->sampler;
	const struct pmui_request request = {
		.topology = &session->topology,
		.target = row->target,
		.sampler = sampler,
	};
	int err;

	if (!row->has_own_events ||
	    (!(sampler->settings.flags & PMU_SAMPLING_TASKS) && !needs_exits(session, row)))
		return 0;
	err = pmui_watch_open(&row->watch, &request);
	if (err != -EACCES && err != -EOPNOTSUPP)
		return err;
	sampler->settings.flags &= ~PMU_SAMPLING_TASKS;
	pmui_sampler_note(sampler, "the kernel will not tell of new threads and mappings: %s",
			  pmu_error_message());
	return 0;
}

static bool are_read_together(const struct pmui_event *a, const struct pmui_event *b)
{
	return !a->nr_devices && !b->nr_devices &&
	       pmui_event_is_hardware(a) == pmui_event_is_hardware(b);
}

static void note_sampled(struct pmu_session *session, const struct pmui_member *sampled)
{
	if (sampled->explanation)
		pmui_sampler_note(session->sampler, "'%s' is sampled at user level only: %s",
				  sampled->event.info.name, sampled->explanation);
	for (size_t i = 0; i < session->nr_events; i++) {
		const struct pmui_member *other = &session->members[i];

		if (pmui_member_is_counted(other) && !is_sampled(other) &&
		    !are_read_together(&sampled->event, &other->event))
			pmui_sampler_note(
				session->sampler,
				"samples of '%s' carry no counts of '%s', which is on another PMU",
				sampled->event.info.name, other->event.info.name);
	}
}

void pmui_sampling_conclude(struct pmu_session *session)
{
	struct pmui_sampler *sampler = session->sampler;
	const char *model = session->joint_plan->nr_sets && !session->options.model ?
				    pmui_model_notice(&session->topology) :
				    NULL;

	if (model)
		pmui_sampler_note(sampler, "%s", model);
	pmui_sampler_note_shrinking(sampler);
	for (size_t i = 0; i < session->nr_events; i++)
		if (is_sampled(&session->members[i]))
			note_sampled(session, &session->members[i]);
}
