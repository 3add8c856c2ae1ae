// SPDX-License-Identifier: MIT
/*
 * Null and stale arguments, short arrays, and calls in the wrong state.
 *
 * Machines: host exact
 */
#include "api/fixture.h"

static const struct pmu_options best_effort = {
	.size = sizeof(best_effort),
	.flags = PMU_SESSION_BEST_EFFORT,
};

/* Another failure comes first, so that each call has to set the message itself. */
#define assert_refused(call, result, words)        \
	do {                                       \
		pmu_cpu_name((char[1]){ 0 }, 1);   \
		assert_fails(call, result, words); \
	} while (0)

static void assert_session_refused(struct pmu_session *session, int err, const char *words)
{
	struct pmu_snapshot *snapshot;
	struct pmu_count count;

	assert_refused(pmu_session_start(session), err, words);
	assert_refused(pmu_session_stop(session), err, words);
	assert_refused(pmu_session_reset(session), err, words);
	assert_refused(pmu_session_read(session, &count, 1), err, words);
	assert_refused(pmu_session_add_thread(session, 0, 0), err, words);
	assert_refused(pmu_session_start_row(session, 0), err, words);
	assert_refused(pmu_session_stop_row(session, 0), err, words);
	assert_refused(pmu_session_close_row(session, 0), err, words);
	assert_refused(pmu_snapshot_take(&snapshot, session), err, words);
	assert_null(snapshot);
}

static void assert_session_is_blank(const struct pmu_session *session, const char *words)
{
	assert_refused(pmu_session_backend(session), PMU_BACKEND_AUTO, words);
	assert_refused(pmu_session_nr_events(session), 0, words);
	assert_refused(pmu_session_nr_rows(session), 0, words);
	assert_refused(!pmu_session_event(session, 0), true, words);
	assert_refused(!pmu_session_metric(session, 0), true, words);
	assert_refused(!pmu_session_notice(session), true, words);
	assert_refused(!pmu_session_plan(session, PMU_TOTAL), true, words);
}

static void assert_plan_is_blank(const struct pmu_plan *plan, const char *words)
{
	assert_refused(pmu_plan_nr_sets(plan), 0, words);
	assert_refused(pmu_plan_is_fewest(plan), 0, words);
	assert_refused(!pmu_plan_conflict(plan), true, words);
	assert_refused(!pmu_plan_seat(plan, 0), true, words);
}

static void assert_machine_is_blank(const struct pmu_machine *machine, const char *words)
{
	assert_refused(pmu_machine_backend(machine), PMU_BACKEND_AUTO, words);
	assert_refused(!pmu_machine_core_type(machine, 0), true, words);
	assert_contains(pmu_machine_obstacle(machine, PMU_BACKEND_AUTO), words);
}

static void assert_snapshot_refused(const struct pmu_snapshot *snapshot, int err, const char *words)
{
	struct pmu_metric_value value;
	struct pmu_snapshot *other;
	struct pmu_count count;

	assert_refused(pmu_snapshot_count(snapshot, 0, 0, PMU_TOTAL, &count), err, words);
	assert_refused(pmu_snapshot_metric(snapshot, 0, 0, &value), err, words);
	assert_refused(pmu_snapshot_difference(&other, snapshot, snapshot), err, words);
	assert_refused(pmu_snapshot_select(&other, snapshot, NULL, 0), err, words);
	assert_refused(!pmu_snapshot_row(snapshot, 0), true, words);
	assert_refused(!pmu_snapshot_core_type(snapshot, 0), true, words);
	assert_refused(!pmu_snapshot_count_detail(snapshot, 0, 0), true, words);
	assert_refused(!pmu_snapshot_metric_detail(snapshot, 0, 0), true, words);
}

static void null_objects_are_named(void **state)
{
	assert_session_refused(NULL, -EFAULT, "session is NULL");
	assert_session_is_blank(NULL, "session is NULL");
	assert_plan_is_blank(NULL, "plan is NULL");
	assert_machine_is_blank(NULL, "machine is NULL");
	assert_snapshot_refused(NULL, -EFAULT, "snapshot is NULL");
}

static void null_may_be_closed(void **state)
{
	assert_ok(pmu_session_close(NULL));
	assert_ok(pmu_machine_close(NULL));
	assert_ok(pmu_snapshot_free(NULL));
	assert_ok(pmu_event_free(NULL));
}

static void other_null_arguments_are_named(void **state)
{
	struct pmu_session *session = open_with("cs", best_effort), *unopened;
	struct pmu_snapshot *snapshot, *part;
	const struct pmu_event *event;

	assert_refused(pmu_session_open(NULL, "cs", NULL), -EFAULT, "place for the session");
	assert_refused(pmu_session_open(&unopened, NULL, NULL), -EFAULT, "event list is NULL");
	assert_refused(pmu_session_read(session, NULL, 1), -EFAULT, "array of counts");
	assert_refused(pmu_machine_open(NULL, PMU_BACKEND_AUTO), -EFAULT, "place for the machine");
	assert_refused(pmu_cpu_name(NULL, 1), -EFAULT, "place for the name");
	assert_refused(pmu_event_for_each(NULL, NULL, NULL), -EFAULT, "visitor");
	assert_refused(pmu_event_describe(NULL, "cs", NULL), -EFAULT, "place for the event");
	assert_refused(pmu_event_describe(&event, NULL, NULL), -EFAULT, "name is NULL");
	assert_refused(pmu_snapshot_take(NULL, session), -EFAULT, "place for the snapshot");

	assert_ok(pmu_snapshot_take(&snapshot, session));
	assert_refused(pmu_snapshot_difference(NULL, snapshot, snapshot), -EFAULT, "place");
	assert_refused(pmu_snapshot_select(NULL, snapshot, NULL, 0), -EFAULT, "place");
	assert_refused(pmu_snapshot_select(&part, snapshot, NULL, 1), -EFAULT, "array of rows");
	assert_refused(pmu_snapshot_count(snapshot, 0, 0, PMU_TOTAL, NULL), -EFAULT, "place");
	assert_refused(pmu_snapshot_metric(snapshot, 0, 0, NULL), -EFAULT, "place");
	assert_ok(pmu_snapshot_free(snapshot));
}

static void a_closed_session_is_recognised_after_others_have_come_and_gone(void **state)
{
	struct pmu_session *session;
	const struct pmu_plan *plan;

	assert_ok(pmu_session_open(&session, "task-clock", &best_effort));
	plan = pmu_session_plan(session, PMU_TOTAL);
	assert_ok(pmu_session_close(session));
	assert_plan_is_blank(plan, "plan has already been closed");
	for (int i = 0; i < 63; i++)
		assert_ok(try_with("cs", (struct pmu_options){ .flags = PMU_SESSION_PLAN_ONLY }));
	assert_ptr_not_equal(open_with("cs", best_effort), session);

	assert_session_refused(session, -EBADF, "session has already been closed");
	assert_session_is_blank(session, "session has already been closed");
	assert_refused(pmu_session_close(session), -EBADF, "session has already been closed");
}

static void other_stale_objects_are_recognised(void **state)
{
	struct pmu_snapshot *snapshot;
	struct pmu_machine *machine;
	const struct pmu_event *event;

	assert_ok(pmu_machine_open(&machine, PMU_BACKEND_AUTO));
	assert_ok(pmu_machine_close(machine));
	assert_machine_is_blank(machine, "machine has already been closed");
	assert_refused(pmu_machine_close(machine), -EBADF, "machine has already been closed");

	assert_ok(pmu_snapshot_take(&snapshot, open_with("cs", best_effort)));
	assert_ok(pmu_snapshot_free(snapshot));
	assert_snapshot_refused(snapshot, -EBADF, "snapshot has already been freed");
	assert_refused(pmu_snapshot_free(snapshot), -EBADF, "snapshot has already been freed");

	assert_ok(pmu_event_describe(&event, "cs", NULL));
	assert_ok(pmu_event_free(event));
	assert_refused(pmu_event_free(event), -EBADF, "event has already been freed");
}

static void a_snapshot_never_takes_a_new_session_for_its_own(void **state)
{
	const struct pmu_options plan = { .size = sizeof(plan), .flags = PMU_SESSION_PLAN_ONLY };
	struct pmu_session *session, *later = NULL;
	struct pmu_snapshot *snapshot;

	assert_ok(pmu_session_open(&session, "cs", &best_effort));
	assert_ok(pmu_snapshot_take(&snapshot, session));
	assert_ok(pmu_session_close(session));
	assert_snapshot_refused(snapshot, -ESTALE, "session has been closed");

	for (int i = 0; later != session && i < 1000; i++) {
		assert_ok(pmu_session_close(later));
		assert_ok(pmu_session_open(&later, "cs", &plan));
	}
	assert_ptr_equal(later, session);
	assert_snapshot_refused(snapshot, -ESTALE, "session has been closed");
	assert_ok(pmu_snapshot_free(snapshot));
	assert_ok(pmu_session_close(later));
}

static void short_arrays_are_not_overrun(void **state)
{
	struct pmu_count counts[2] = { [1].value = 7 };
	char name[3] = "..";

	assert_refused(pmu_session_read(open_with("cs,faults", best_effort), counts, 1), -ENOSPC,
		       "2 events");
	assert_int_equal(counts[1].value, 7);
	assert_fails(pmu_cpu_name(name, 0), -ENOSPC, "room for 0");
	assert_string_equal(name, "..");
	assert_fails(pmu_cpu_name(name, 2), -ENOSPC, "room for 2");
	assert_int_equal(strlen(name), 1);
	*name = '\0';
	assert_ok(pmu_cpu_model(name, 2));
	assert_int_equal(strlen(name), 1);
}

static void a_plan_cannot_count(void **state)
{
	const struct pmu_options options = { .flags = PMU_SESSION_PLAN_ONLY };

	assert_session_refused(open_with("cs", options), -ENOTCONN, "only holds a plan");
}

static void a_closed_row_cannot_start(void **state)
{
	struct pmu_session *session = open_with("task-clock", best_effort);

	assert_refused(pmu_session_start_row(session, 1), -ERANGE, "no row 1");
	assert_ok(pmu_session_close_row(session, 0));
	assert_refused(pmu_session_start_row(session, 0), -ENOTCONN, "closed");
}

static void a_difference_needs_order_and_no_reset(void **state)
{
	struct pmu_session *session = open_with("task-clock", best_effort);
	struct pmu_snapshot *taken[4], *interval;

	assert_ok(pmu_snapshot_take(&taken[0], session));
	assert_ok(pmu_snapshot_take(&taken[1], session));
	assert_ok(pmu_session_reset(session));
	assert_ok(pmu_snapshot_take(&taken[2], session));
	assert_ok(pmu_snapshot_take(&taken[3], open_with("task-clock", best_effort)));

	assert_refused(pmu_snapshot_difference(&interval, taken[0], taken[1]), -EINVAL, "order");
	assert_refused(pmu_snapshot_difference(&interval, taken[3], taken[0]), -EINVAL, "session");
	assert_refused(pmu_snapshot_difference(&interval, taken[2], taken[1]), -ENOTCONN, "reset");
	for (int i = 0; i < 4; i++)
		assert_ok(pmu_snapshot_free(taken[i]));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_any_backend(null_objects_are_named),
		on_any_backend(null_may_be_closed),
		on_any_backend(other_null_arguments_are_named),
		on_any_backend(a_closed_session_is_recognised_after_others_have_come_and_gone),
		on_any_backend(other_stale_objects_are_recognised),
		on_any_backend(a_snapshot_never_takes_a_new_session_for_its_own),
		on_any_backend(short_arrays_are_not_overrun),
		on_any_backend(a_plan_cannot_count),
		on_any_backend(a_closed_row_cannot_start),
		on_any_backend(a_difference_needs_order_and_no_reset),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
