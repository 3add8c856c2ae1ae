// SPDX-License-Identifier: MIT
/* Puts a session's hardware events to the solver, and keeps its answer. */
#include <stdlib.h>

#include "base/error.h"
#include "session/guard.h"
#include "solver/solver.h"

static struct pmui_pool plans = {
	.noun = "plan",
	.ended = "closed, with its session",
	.size = sizeof(struct pmu_plan),
};

/* One partition after another goes through the solver's arrays, into those by member. */
struct planner {
	const struct pmu_session *session;
	struct pmu_plan *plan;
	bool *in_conflict;
	bool has_conflict;

	size_t *members; /* whose each entrant is */
	struct pmui_entrant *entrants;
	struct pmui_problem problem;
	struct pmui_solution solution;
};

static bool set_up(struct planner *planner, const struct pmu_session *session,
		   struct pmu_plan *plan)
{
	size_t nr = session->nr_members + 1;

	plan->placements = calloc(nr, sizeof(*plan->placements));
	*planner = (struct planner){
		.session = session,
		.plan = plan,
		.in_conflict = calloc(nr, sizeof(bool)),
		.members = calloc(nr, sizeof(size_t)),
		.entrants = calloc(nr, sizeof(struct pmui_entrant)),
		.problem.nr_types = session->topology.nr_types,
		.solution.placements = calloc(nr, sizeof(struct pmui_placement)),
		.solution.in_conflict = calloc(nr, sizeof(bool)),
	};
	planner->problem.events = planner->entrants;
	for (size_t type = 0; type < session->topology.nr_types; type++)
		planner->problem.available[type] = plan->supply.on[type].available;

	return plan->placements && planner->in_conflict && planner->members && planner->entrants &&
	       planner->solution.placements && planner->solution.in_conflict;
}

static void release(struct planner *planner)
{
	free(planner->solution.in_conflict);
	free(planner->solution.placements);
	free(planner->entrants);
	free(planner->members);
	free(planner->in_conflict);
}

static void enter(struct planner *planner, size_t index)
{
	const struct pmui_member *member = &planner->session->members[index];
	struct pmui_entrant *entrant = &planner->entrants[planner->problem.nr_events];

	*entrant = (struct pmui_entrant){ .group = member->tie };
	for (size_t type = 0; type < planner->problem.nr_types; type++)
		if (planner->plan->supply.types & 1U << type && member->event.encodings[type].valid)
			entrant->on[type] = member->event.encodings[type].demand;
	planner->members[planner->problem.nr_events++] = index;
}

/* The first conflict is the one to tell of, unless a later one is fatal. */
static void keep_answer(struct planner *planner, bool fatal)
{
	const struct pmui_solution *solution = &planner->solution;
	struct pmu_plan *plan = planner->plan;
	bool tell = fatal || (solution->nr_sets > 1 && !planner->has_conflict);

	for (size_t i = 0; tell && i < planner->session->nr_members; i++)
		planner->in_conflict[i] = false;
	planner->has_conflict |= tell;

	for (size_t i = 0; i < planner->problem.nr_events; i++) {
		size_t member = planner->members[i];

		plan->placements[member] = solution->placements[i];
		plan->placements[member].set += plan->nr_sets;
		planner->in_conflict[member] = tell && solution->in_conflict[i];
	}
	plan->nr_sets += solution->nr_sets;
	plan->is_fewest &= solution->is_fewest;
}

static int solve_partition(struct planner *planner, unsigned int partition)
{
	const struct pmu_session *session = planner->session;
	int err;

	planner->problem.nr_events = 0;
	for (size_t i = 0; i < session->nr_members; i++)
		if (pmui_member_needs_counter(&session->members[i]) &&
		    session->members[i].partition == partition)
			enter(planner, i);
	if (!planner->problem.nr_events)
		return 0;

	err = pmui_solve(&planner->problem, &planner->solution);
	if (err != -ENOMEM)
		keep_answer(planner, err);
	return err;
}

/* Release @planner whatever the result. */
static int solve(struct planner *planner, const struct pmu_session *session, struct pmu_plan *plan)
{
	const struct pmui_list *list = &session->list;
	unsigned int last = list->nr ? list->items[list->nr - 1].partition : 0;
	int err = set_up(planner, session, plan) ? 0 : pmui_fail_memory();

	plan->is_fewest = true;
	for (unsigned int partition = 0; !err && partition <= last; partition++)
		err = solve_partition(planner, partition);
	return err;
}

static void add_seat(const struct planner *planner, size_t member, size_t type)
{
	const struct pmui_event *event = &planner->session->members[member].event;
	struct pmu_plan *plan = planner->plan;

	plan->seats[plan->nr_seats++] = (struct pmu_seat){
		.event = event->info.name,
		.core_type = planner->session->topology.types[type].name,
		.code = event->encodings[type].config[0],
		.allowed = event->encodings[type].demand.counters &
			   plan->supply.on[type].implemented,
		.set = plan->placements[member].set,
		.counter = plan->placements[member].counter[type],
		.in_conflict = planner->in_conflict[member],
	};
}

static int list_seats(const struct planner *planner)
{
	const struct pmu_session *session = planner->session;
	struct pmu_plan *plan = planner->plan;

	plan->seats = calloc(session->nr_members * session->topology.nr_types + 1,
			     sizeof(*plan->seats));
	if (!plan->seats)
		return pmui_fail_memory();

	for (size_t type = 0; type < session->topology.nr_types; type++)
		for (size_t set = 0; set < plan->nr_sets; set++)
			for (size_t i = 0; i < session->nr_members; i++)
				if (plan->placements[i].set == set &&
				    pmui_member_needs_counter(&session->members[i]) &&
				    plan->placements[i].counter[type] != PMUI_NO_COUNTER)
					add_seat(planner, i, type);
	return 0;
}

static int list_conflict_only(const struct planner *planner)
{
	const struct pmu_session *session = planner->session;
	struct pmu_plan *plan = planner->plan;

	plan->nr_sets = 0;
	plan->seats = calloc(session->nr_members * session->topology.nr_types + 1,
			     sizeof(*plan->seats));
	if (!plan->seats)
		return pmui_fail_memory();

	for (size_t type = 0; type < session->topology.nr_types; type++)
		for (size_t i = 0; i < session->nr_members; i++)
			if (planner->in_conflict[i] &&
			    session->members[i].event.encodings[type].valid)
				add_seat(planner, i, type);
	return 0;
}

static int fail_impossible(const struct planner *planner, struct pmu_session *session,
			   struct pmui_member **culprit)
{
	const char *conflict = planner->plan->conflict;
	size_t nr = 0, last = 0;

	for (size_t i = 0; i < session->nr_members; i++) {
		nr += planner->in_conflict[i];
		last = planner->in_conflict[i] ? i : last;
	}
	if (nr > 1)
		return pmui_fail(-EBUSY, "a group does not fit, so split it or free a counter: %s",
				 conflict);

	*culprit = &session->members[last];
	return pmui_fail(-EBUSY, "no counter is free: %s; " PMUI_BUSY_FIX, conflict);
}

int pmui_plan_create(struct pmu_plan **planp, struct pmu_session *session,
		     const struct pmui_supply *supply, struct pmui_member **culprit)
{
	struct pmu_plan *plan = pmui_handle_create(&plans);
	struct planner planner;
	int err;

	if (!plan)
		return pmui_fail_memory();
	plan->supply = *supply;
	plan->next = session->plans;
	*planp = session->plans = plan;

	err = solve(&planner, session, plan);
	if (planner.has_conflict) {
		plan->conflict = pmui_conflict_describe(session, supply, planner.in_conflict);
		err = plan->conflict ? err : pmui_fail_memory();
	}
	if (err == -EBUSY && session->options.flags & PMU_SESSION_PLAN_ANYWAY)
		err = list_conflict_only(&planner);
	else if (err == -EBUSY)
		err = fail_impossible(&planner, session, culprit);
	else if (!err)
		err = list_seats(&planner);
	release(&planner);
	return err;
}

int pmui_plan_count_sets(struct pmu_session *session, const struct pmui_supply *supply)
{
	struct pmu_plan plan = { .supply = *supply };
	struct planner planner;
	int err = solve(&planner, session, &plan);

	release(&planner);
	free(plan.placements);
	return err ? err : (int)plan.nr_sets;
}

void pmui_plans_release(struct pmu_session *session)
{
	while (session->plans) {
		struct pmu_plan *plan = session->plans;

		session->plans = plan->next;
		pmui_handle_retire(&plans, plan);
		free(plan->seats);
		free(plan->conflict);
		free(plan->placements);
		pmui_handle_recycle(&plans, plan);
	}
}

const struct pmu_plan *pmu_session_plan(const struct pmu_session *session, size_t row)
{
	const struct pmu_plan *plan = NULL;

	if (pmui_session_enter(session))
		return NULL;
	if (row == PMU_TOTAL)
		plan = session->joint_plan;
	else if (row < session->nr_rows)
		plan = session->rows[row].plan;
	pmui_session_leave(session);
	return plan;
}

size_t pmu_plan_nr_sets(const struct pmu_plan *plan)
{
	return pmui_handle_check(&plans, plan) ? 0 : plan->nr_sets;
}

int pmu_plan_is_fewest(const struct pmu_plan *plan)
{
	return !pmui_handle_check(&plans, plan) && plan->is_fewest;
}

const char *pmu_plan_conflict(const struct pmu_plan *plan)
{
	return pmui_handle_check(&plans, plan) ? NULL : plan->conflict;
}

const struct pmu_seat *pmu_plan_seat(const struct pmu_plan *plan, size_t index)
{
	if (pmui_handle_check(&plans, plan) || index >= plan->nr_seats)
		return NULL;
	return &plan->seats[index];
}
