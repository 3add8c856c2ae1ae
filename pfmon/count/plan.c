// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/message.h"
#include "base/strings.h"
#include "count/plan.h"
#include "count/session.h"

static size_t count_seats(const struct pmu_plan *source)
{
	size_t nr = 0;

	while (pmu_plan_seat(source, nr))
		nr++;
	return nr;
}

/* Seats come by core type, and a metric's copy of an event shares the original's name. */
static bool takes(const struct plan_event *event, const struct pmu_seat *seat)
{
	return event->identity == seat->event && event->set == seat->set &&
	       strcmp(event->seats[event->nr_seats - 1].core_type, seat->core_type) != 0;
}

static int give_seat(struct plan_event *event, const struct pmu_seat *seat)
{
	if (array_make_room(&event->seats, event->nr_seats, sizeof(*event->seats)))
		return -ENOMEM;
	event->seats[event->nr_seats].counter = counter_name(seat->counter);
	return string_copy(&event->seats[event->nr_seats++].core_type, seat->core_type);
}

static int add_seat(struct plan *plan, const struct pmu_seat *seat)
{
	struct plan_event *event;

	for (event = plan->events; event < plan->events + plan->nr_events; event++)
		if (takes(event, seat))
			return give_seat(event, seat);

	plan->nr_events++;
	event->identity = seat->event;
	event->set = seat->set;
	event->in_conflict = seat->in_conflict;
	return string_copy(&event->name, seat->event) ?: give_seat(event, seat);
}

static int read_plan(struct plan **planp, const struct pmu_plan *source)
{
	struct plan *plan = calloc(1, sizeof(*plan));
	const struct pmu_seat *seat;
	int err;

	*planp = plan;
	if (!plan)
		return fail_no_memory();
	plan->events = calloc(count_seats(source) + 1, sizeof(*plan->events));
	if (!plan->events)
		return fail_no_memory();
	plan->nr_sets = pmu_plan_nr_sets(source);
	plan->is_fewest = pmu_plan_is_fewest(source);

	err = string_copy(&plan->conflict, pmu_plan_conflict(source));
	for (size_t i = 0; !err && (seat = pmu_plan_seat(source, i)); i++) {
		plan->is_mixed |= strcmp(seat->core_type, pmu_plan_seat(source, 0)->core_type) != 0;
		err = add_seat(plan, seat);
	}
	return err;
}

int plan_read(struct plan **plan, const struct pmu_session *session)
{
	return read_plan(plan, pmu_session_plan(session, PMU_TOTAL));
}

/* The rows of a session, of which only a snapshot tells the CPUs. */
struct cpu_rows {
	const struct pmu_session *session;
	struct pmu_snapshot *snapshot;
};

/* The CPU of @row if it follows @source, or else -1. */
static int follower(const struct cpu_rows *rows, size_t row, const struct pmu_plan *source)
{
	if (pmu_session_plan(rows->session, row) != source)
		return -1;
	return pmu_snapshot_row(rows->snapshot, row)->cpu;
}

static int list_followers(char **cpus, const struct cpu_rows *rows, const struct pmu_plan *source)
{
	int err = 0;

	for (size_t row = 0; !err && pmu_session_plan(rows->session, row); row++) {
		int first = follower(rows, row, source), last = first;
		char range[32];

		if (first < 0)
			continue;
		for (; follower(rows, row + 1, source) == last + 1; row++)
			last++;
		snprintf(range, sizeof(range), last > first ? "%d-%d" : "%d", first, last);
		err = string_append(cpus, ",", range);
	}
	return err;
}

static bool is_first_to_follow(const struct pmu_session *session, size_t row)
{
	for (size_t earlier = 0; earlier < row; earlier++)
		if (pmu_session_plan(session, earlier) == pmu_session_plan(session, row))
			return false;
	return true;
}

static int read_by_cpu(struct plan **plan, const struct cpu_rows *rows)
{
	const struct pmu_plan *source;

	for (size_t row = 0; (source = pmu_session_plan(rows->session, row)); row++) {
		int err;

		if (!is_first_to_follow(rows->session, row))
			continue;
		err = read_plan(plan, source);
		if (!err)
			err = list_followers(&(*plan)->cpus, rows, source);
		if (err)
			return err;
		plan = &(*plan)->next;
	}
	return 0;
}

int plans_read(struct plan **plans, struct pmu_session *session, const struct count_config *config)
{
	struct cpu_rows rows = { .session = session };
	int err;

	/* Passes are the same for all CPUs. */
	if (!config->system_wide || config->multi_pass)
		return plan_read(plans, session);

	*plans = NULL;
	err = session_check(pmu_snapshot_take(&rows.snapshot, session));
	if (err)
		return err;
	err = read_by_cpu(plans, &rows);
	pmu_snapshot_free(rows.snapshot);
	return err;
}

static void free_event(struct plan_event *event)
{
	for (size_t i = 0; i < event->nr_seats; i++)
		free(event->seats[i].core_type);
	free(event->seats);
	free(event->name);
}

void plans_free(struct plan *plans)
{
	while (plans) {
		struct plan *plan = plans;

		plans = plan->next;
		for (size_t i = 0; i < plan->nr_events; i++)
			free_event(&plan->events[i]);
		free(plan->events);
		free(plan->conflict);
		free(plan->cpus);
		free(plan);
	}
}
