// SPDX-License-Identifier: MIT
/*
 * Core types that really differ.  The module is made to show 4 general counters
 * and no instruction event on CPUs 0 and 1.
 *
 * Machines: mixed
 */
#include <stdlib.h>

#include "api/fixture.h"
#include "support/loop.h"
#include "support/module.h"

#define N   UINT64_C(10000000)
#define SIX "sw_incr,sw_incr,sw_incr,sw_incr,sw_incr,sw_incr"

static size_t nr_sets(struct pmu_session *session, size_t row)
{
	return pmu_plan_nr_sets(pmu_session_plan(session, row));
}

static void a_thread_plans_for_the_smaller_pmu(void **state)
{
	struct pmu_session *session = open_session(SIX);

	assert_int_equal(nr_sets(session, 0), 2);
}

static void each_cpu_plans_for_its_own(void **state)
{
	struct pmu_session *session =
		open_with(SIX, (struct pmu_options){ .flags = PMU_SESSION_SYSTEM_WIDE });

	assert_int_equal(nr_sets(session, 1), 2);
	assert_int_equal(nr_sets(session, 2), 1);
	assert_int_equal(nr_sets(session, PMU_TOTAL), 2);
	assert_ptr_equal(pmu_session_plan(session, 2), pmu_session_plan(session, 3));
}

static void an_event_that_one_type_lacks_is_partial(void **state)
{
	const struct pmu_options options = { .flags = PMU_SESSION_DEFAULT_METRICS };
	struct pmu_session *session = open_with("instructions,cycles", options);
	struct pmu_snapshot *snapshot;
	struct pmu_metric_value ipc;

	move_to_cpu(0);
	assert_ok(pmu_session_start(session));
	loop_instructions(30 * N);
	move_to_cpu(2);
	loop_instructions(10 * N);
	assert_ok(pmu_session_stop(session));

	assert_inexact(session, 0, PMU_STATUS_PARTIAL, PMU_REASON_CORE_TYPE, "a53 (CPUs 0-1)");
	assert_in_range(read_count(session, 0).value, 10 * N, 20 * N);
	assert_true(read_exact(session, 1) >= 40 * N);

	assert_ok(pmu_snapshot_take(&snapshot, session));
	assert_ok(pmu_snapshot_metric(snapshot, PMU_TOTAL, 0, &ipc));
	assert_int_equal(ipc.status, PMU_STATUS_PARTIAL);
	pmu_snapshot_free(snapshot);
}

static void a_cpu_that_lacks_every_event_says_so(void **state)
{
	struct pmu_session *session =
		open_with("instructions", (struct pmu_options){ .flags = PMU_SESSION_SYSTEM_WIDE });

	assert_ok(pmu_session_start(session));
	move_to_cpu(3);
	loop_instructions(N);
	assert_inexact(session, 0, PMU_STATUS_PARTIAL, PMU_REASON_CORE_TYPE, "a53 (CPUs 0-1)");
}

static int make_types_differ(void **state)
{
	return reload_module(UNEQUAL_TYPES);
}

static int make_types_alike(void **state)
{
	return reload_module("");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_backend(a_thread_plans_for_the_smaller_pmu, "perfmon"),
		on_backend(each_cpu_plans_for_its_own, "perfmon"),
		on_backend(an_event_that_one_type_lacks_is_partial, "perfmon"),
		on_backend(a_cpu_that_lacks_every_event_says_so, "perfmon"),
	};

	return cmocka_run_group_tests(tests, make_types_differ, make_types_alike);
}
