// SPDX-License-Identifier: MIT
/*
 * From events to open counters: see what is free, plan, and open.  Each setback
 * concedes something and starts afresh, so that all rows count alike.
 */
#include <string.h>

#include "backend/sampler.h"
#include "base/error.h"
#include "event/event.h"
#include "session/session.h"

/* More than any PMU has. */
#define UNKNOWN_COUNTERS (PMUI_GENERAL_COUNTERS | 7 * PMUI_FIXED_COUNTER(0))

struct attempt {
	bool guess; /* that all counters are free and all events fit, instead of asking */
	unsigned int nr_distrusted; /* general counters to do without, after a plan did not fit */
	bool was_crowded;
	struct pmui_member *culprit;
};

static struct pmui_member *first_hardware(struct pmu_session *session)
{
	for (size_t i = 0; i < session->nr_members; i++)
		if (pmui_member_needs_counter(&session->members[i]))
			return &session->members[i];
	return NULL;
}

/* Sets cannot take turns across back ends, so one event that the module refuses takes all along. */
static void choose_backend(struct pmu_session *session)
{
	if (session->nr_cgroups)
		session->backend = &pmui_perf_event_backend;
	for (size_t i = 0; session->backend->id == PMU_BACKEND_PERFMON && i < session->nr_members;
	     i++) {
		struct pmui_member *member = &session->members[i];

		if (!pmui_member_needs_counter(member))
			continue;
		pmui_event_use_numbers(&member->event, &session->topology);
		if (!session->backend->takes(&member->event))
			session->backend = &pmui_perf_event_backend;
	}
}

static bool may_guess(const struct pmu_session *session)
{
	const struct pmu_options *options = &session->options;

	return session->backend->counters_are_costly && !options->unavailable && !options->pass &&
	       !(options->flags & PMU_SESSION_PLAN_ONLY);
}

static uint64_t without_highest(uint64_t counters, unsigned int nr_general)
{
	while (nr_general-- && counters & PMUI_GENERAL_COUNTERS)
		counters &= ~(UINT64_C(1) << (31 - __builtin_clz((uint32_t)counters)));
	return counters;
}

static int survey_type(struct pmu_session *session, struct pmui_row *row, size_t type,
		       struct attempt *attempt)
{
	const struct pmui_core_type *core = &session->topology.types[type];
	struct pmui_counters *counters = &row->supply.on[type];
	uint64_t unavailable = session->options.unavailable;
	int err = 0;

	counters->implemented = core->implemented ? core->implemented : UNKNOWN_COUNTERS;
	counters->available = counters->implemented;
	if (!attempt->guess && !session->options.model)
		err = session->backend->target_counters(&session->topology, type, &row->target,
							counters);
	if (err == -EACCES && session->backend->id == PMU_BACKEND_PERF_EVENT)
		attempt->culprit = first_hardware(session);
	if (!err && unavailable && !(counters->implemented & ~unavailable) &&
	    !(session->options.flags & PMU_SESSION_BEST_EFFORT && unavailable == UINT64_MAX))
		return pmui_fail(
			-EINVAL,
			"the mask of unavailable counters, %#llx, leaves none of %s's, %#llx",
			(unsigned long long)unavailable, core->name,
			(unsigned long long)counters->implemented);

	row->supply.types |= 1U << type;
	counters->available = without_highest(counters->available & ~unavailable,
					      attempt->nr_distrusted);
	return err;
}

static int survey_row(struct pmu_session *session, struct pmui_row *row, struct attempt *attempt)
{
	int err = 0;

	row->supply = (struct pmui_supply){ 0 };
	if (!row->has_own_events || !first_hardware(session))
		return 0;
	for (size_t type = 0; !err && type < session->topology.nr_types; type++)
		if (pmui_target_meets(&row->target, &session->topology.types[type]))
			err = survey_type(session, row, type, attempt);
	return err;
}

static void narrow(struct pmui_supply *joint, const struct pmui_supply *supply)
{
	for (size_t type = 0; type < PMUI_MAX_CORE_TYPES; type++) {
		if (!(supply->types & 1U << type))
			continue;
		if (!(joint->types & 1U << type))
			joint->on[type] = supply->on[type];
		joint->on[type].implemented &= supply->on[type].implemented;
		joint->on[type].available &= supply->on[type].available;
	}
	joint->types |= supply->types;
}

/* Gives each row its supply, and @joint what they have in common. */
static int survey(struct pmu_session *session, struct pmui_supply *joint, struct attempt *attempt)
{
	int err = 0;

	for (size_t row = 0; !err && row < session->nr_rows; row++) {
		err = survey_row(session, &session->rows[row], attempt);
		narrow(joint, &session->rows[row].supply);
	}
	return err;
}

static void bench_other_passes(struct pmu_session *session)
{
	for (size_t i = 0; i < session->nr_members; i++) {
		struct pmui_member *member = &session->members[i];

		member->sits_out = pmui_member_needs_counter(member) &&
				   session->joint_plan->placements[i].set + 1U !=
					   session->options.pass;
	}
}

static int plan_row(struct pmu_session *session, struct pmui_row *row, struct attempt *attempt)
{
	struct pmu_plan *plan;
	int err;

	for (plan = session->plans; plan; plan = plan->next) {
		bool has_other_events = plan == session->joint_plan && session->options.pass;

		if (!has_other_events && !memcmp(&plan->supply, &row->supply, sizeof(row->supply)))
			break;
	}
	err = plan ? 0 : pmui_plan_create(&plan, session, &row->supply, &attempt->culprit);
	row->plan = plan;
	return err;
}

static int plan(struct pmu_session *session, struct attempt *attempt)
{
	struct pmui_supply supply = { 0 };
	struct pmu_plan *joint;
	int err;

	err = survey(session, &supply, attempt);
	if (!err)
		err = pmui_tie_gauges(session, &supply);
	if (!err)
		err = pmui_plan_create(&joint, session, &supply, &attempt->culprit);
	if (err)
		return err;
	if (attempt->guess && joint->conflict)
		return -EBUSY;
	if (session->sampler && joint->nr_sets > 1 && !session->options.pass)
		return pmui_fail(-EBUSY, "events cannot take turns while they are sampled: %s",
				 joint->conflict ? joint->conflict : "leave out the ';'");

	session->joint_plan = joint;
	if (session->options.pass)
		bench_other_passes(session);
	for (size_t row = 0; !err && row < session->nr_rows; row++)
		err = plan_row(session, &session->rows[row], attempt);
	return err;
}

static int try(struct pmu_session *session, struct attempt *attempt)
{
	int err;

	attempt->culprit = NULL;
	attempt->was_crowded = false;
	err = plan(session, attempt);
	if (err || session->options.flags & PMU_SESSION_PLAN_ONLY)
		return err;

	for (size_t row = 0; !err && row < session->nr_rows; row++)
		err = pmui_row_open(session, &session->rows[row], false, &attempt->culprit);
	attempt->was_crowded = err == -EBUSY;
	return err;
}

/* perf_event has other rules on who may count what, but is not worth losing the module over a level. */
static bool should_leave_module(const struct pmu_session *session, const struct attempt *attempt,
				int err)
{
	const struct pmui_event *event = attempt->culprit ? &attempt->culprit->event : NULL;

	if (session->backend->id != PMU_BACKEND_PERFMON ||
	    (event && !pmui_event_is_hardware(event)))
		return false;
	if (err == PMUI_NOT_TAKEN)
		return true;
	if (event && event->levels_are_default && event->levels == PMUI_LEVELS_ALL)
		return false;
	return err == -EACCES && pmui_backend_is_automatic(session->options.backend);
}

/* Returns 0 if there is another way to try. */
static int concede(struct pmu_session *session, struct attempt *attempt, int err)
{
	pmui_rows_close(session);
	pmui_plans_release(session);
	pmui_untie_gauges(session);
	for (size_t i = 0; i < session->nr_members; i++)
		session->members[i].sits_out = false;

	if (err == PMUI_RINGS_TOO_LARGE && session->sampler)
		return pmui_sampler_shrink(session->sampler) ? 0 : err;
	if (err == -EBUSY && attempt->guess) {
		attempt->guess = false;
		return 0;
	}
	if (should_leave_module(session, attempt, err)) {
		session->backend = &pmui_perf_event_backend;
		attempt->guess = may_guess(session);
		return 0;
	}
	if (attempt->culprit)
		return pmui_member_concede(session, &session->members[attempt->culprit->original],
					   err);
	/* The CPU has a constraint that no table tells of, or someone has just taken a counter. */
	return attempt->was_crowded && attempt->nr_distrusted++ < PMU_COUNTER_FIXED ? 0 : err;
}

static void forget_dropped_gauges(struct pmu_session *session)
{
	size_t nr = 0;

	for (size_t i = 0; i < session->nr_gauges; i++)
		if (!session->gauges[i].is_dropped)
			session->gauges[nr++] = session->gauges[i];
	session->nr_gauges = nr;
}

int pmui_session_arrange(struct pmu_session *session)
{
	struct attempt attempt = { 0 };
	int err;

	choose_backend(session);
	attempt.guess = may_guess(session);

	while ((err = try(session, &attempt))) {
		err = concede(session, &attempt, err);
		if (err)
			return err;
	}
	forget_dropped_gauges(session);
	session->thread_plan = session->rows->plan;
	return 0;
}

/* The rows before it keep their rings, so each setback shrinks only those to come. */
static int open_added_row(struct pmu_session *session, struct pmui_row *row, bool is_proven)
{
	struct pmui_member *culprit;
	int err = pmui_row_open(session, row, is_proven, &culprit);

	while (err == PMUI_RINGS_TOO_LARGE && session->sampler &&
	       pmui_sampler_shrink(session->sampler)) {
		pmui_row_close(row);
		err = pmui_row_open(session, row, is_proven, &culprit);
	}
	if (!err && session->sampler)
		pmui_sampler_note_shrinking(session->sampler);
	return err;
}

/* Another thread nearly always has room for the first one's plan, and asking takes time. */
int pmui_row_arrange(struct pmu_session *session, struct pmui_row *row)
{
	struct attempt attempt = { 0 };
	int err;

	row->plan = session->thread_plan;
	err = open_added_row(session, row, true);
	if (err != -EBUSY)
		return err;

	pmui_row_close(row);
	err = survey_row(session, row, &attempt) ?: plan_row(session, row, &attempt);
	return err ? err : open_added_row(session, row, false);
}
