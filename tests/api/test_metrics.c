// SPDX-License-Identifier: MIT
/*
 * Metrics in a session.  In the emulator a cycle is an instruction.
 *
 * Machines: exact
 */
#include <stdio.h>

#include "api/fixture.h"
#include "support/loop.h"

#define N	  UINT64_C(100000000)
#define FILE_NAME "/tmp/own.metrics"

static const char *own_metrics(const char *text)
{
	FILE *file = fopen(FILE_NAME, "we");

	assert_non_null(file);
	fputs(text, file);
	assert_int_equal(fclose(file), 0);
	return FILE_NAME;
}

static void work(struct pmu_session *session, uint64_t length)
{
	assert_ok(pmu_session_start(session));
	loop_instructions(length);
	assert_ok(pmu_session_stop(session));
}

static struct pmu_metric_value read_metric(struct pmu_session *session, size_t index)
{
	struct pmu_snapshot *snapshot;
	struct pmu_metric_value value;

	assert_ok(pmu_snapshot_take(&snapshot, session));
	assert_ok(pmu_snapshot_metric(snapshot, PMU_TOTAL, index, &value));
	assert_int_equal(!pmu_snapshot_metric_detail(snapshot, PMU_TOTAL, index),
			 value.status == PMU_STATUS_EXACT);
	pmu_snapshot_free(snapshot);
	return value;
}

static void assert_metric(struct pmu_session *session, size_t index, enum pmu_status status,
			  float expected)
{
	struct pmu_metric_value value = read_metric(session, index);

	assert_int_equal(value.status, status);
	assert_float_equal(value.value, expected, 0.001);
}

static void ipc_appears_when_its_events_do(void **state)
{
	const struct pmu_options options = { .flags = PMU_SESSION_DEFAULT_METRICS };
	struct pmu_session *session = open_with("r08,CPU-CYCLES", options);

	assert_string_equal(pmu_session_metric(session, 0)->name, "ipc");
	assert_null(pmu_session_metric(session, 1));
	work(session, N);
	assert_metric(session, 0, PMU_STATUS_EXACT, 1);
	assert_null(pmu_session_metric(open_with("instructions:u,cycles:k", options), 0));
}

/* In order of appearance, the two would be in different sets. */
static void a_ratio_shares_a_set_even_within_one_turn(void **state)
{
	const struct pmu_options options = { .flags = PMU_SESSION_DEFAULT_METRICS,
					     .unavailable = UINT64_C(1) << PMU_COUNTER_FIXED };
	struct pmu_session *session =
		open_with("instructions,r00,r00,r00,r00,r00,r00,r00,r00,r00,r00,cycles", options);

	work(session, N / 1000);
	assert_int_equal(read_count(session, 0).running_ns, read_count(session, 11).running_ns);
	work(session, N);
	assert_metric(session, 0, PMU_STATUS_ESTIMATED, 1);
}

static void metrics_that_cannot_share_an_event_get_a_copy(void **state)
{
	const struct pmu_options options = {
		.metrics = own_metrics("one = instructions / cycles\n"
				       "two = 2 * instructions / (instructions + sw_incr)\n"),
		.unavailable = UINT64_C(1) << PMU_COUNTER_FIXED | 0x3c,
	};
	struct pmu_session *session = open_with(NULL, options);

	assert_int_equal(pmu_session_nr_events(session), 3);
	assert_int_equal(pmu_plan_nr_sets(pmu_session_plan(session, 0)), 2);
	work(session, N);
	assert_int_not_equal(read_metric(session, 0).status, PMU_STATUS_UNAVAILABLE);
	assert_float_equal(read_metric(session, 0).value, 1, 0.001);
	assert_float_equal(read_metric(session, 1).value, 2, 0.001);
}

static void what_cannot_be_worked_out_says_why(void **state)
{
	const struct pmu_options options = {
		.metrics = own_metrics("by-zero = instructions / sw_incr\n"
				       "lacking = branch-misses / cycles\n"
				       "second-choice = branch-misses\n"
				       "second-choice = 3 * cycles / instructions\n"),
	};
	struct pmu_session *session = open_with("cs", options);

	work(session, N);
	assert_metric(session, 0, PMU_STATUS_UNAVAILABLE, 0);
	assert_int_equal(read_metric(session, 0).reason, PMU_REASON_UNDEFINED);
	assert_int_equal(read_metric(session, 1).reason, PMU_REASON_UNSUPPORTED);
	assert_metric(session, 2, PMU_STATUS_EXACT, 3);
}

static void a_group_with_nothing_to_count_is_refused(void **state)
{
	struct pmu_options options = { .metrics = own_metrics("\nslip = instrucions / cycles\n") };

	assert_fails(try_with(NULL, options), -EOPNOTSUPP, FILE_NAME ":2: unknown event");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_both_backends(ipc_appears_when_its_events_do),
		on_both_backends(a_ratio_shares_a_set_even_within_one_turn),
		on_both_backends(metrics_that_cannot_share_an_event_get_a_copy),
		on_both_backends(what_cannot_be_worked_out_says_why),
		on_any_backend(a_group_with_nothing_to_count_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
