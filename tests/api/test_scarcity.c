// SPDX-License-Identifier: MIT
/*
 * Too few counters.  The emulated PMU has six general ones and the cycle counter.
 *
 * Machines: exact
 */
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include "api/fixture.h"
#include "support/loop.h"

#define N	      UINT64_C(100000000)
#define FIVE	      "r08,r08,r08,r08,r08"
#define SIX	      FIVE ",r08"
#define CYCLE_COUNTER (UINT64_C(1) << PMU_COUNTER_FIXED)

static int holder = -1;

/* Holds a general counter as a watchdog would. */
static void hold_a_counter(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_INSTRUCTIONS,
		.pinned = 1,
	};

	holder = (int)syscall(SYS_perf_event_open, &attr, -1, 0, -1, PERF_FLAG_FD_CLOEXEC);
	assert_true(holder >= 0);
}

static void assert_available(uint64_t available)
{
	struct pmu_machine *machine;

	assert_ok(pmu_machine_open(&machine, PMU_BACKEND_AUTO));
	assert_int_equal(pmu_machine_core_type(machine, 0)->implemented, CYCLE_COUNTER | 0x3f);
	assert_int_equal(pmu_machine_core_type(machine, 0)->available, available);
	pmu_machine_close(machine);
}

static void every_counter_can_be_used(void **state)
{
	struct pmu_session *session = open_session("cycles," SIX);

	assert_ok(pmu_session_start(session));
	loop_instructions(N);
	assert_ok(pmu_session_stop(session));
	for (size_t i = 1; i < 7; i++)
		assert_in_range(read_exact(session, i), N, N + 2000);
	assert_true(read_exact(session, 0) >= N);
}

static void a_group_that_is_too_large_is_refused(void **state)
{
	assert_fails(try_session("cycles,{" SIX ",sw_incr}"), -EBUSY,
		     "r08 and sw_incr cannot count at once: they can use only pmc0, pmc1");
}

static void best_effort_keeps_those_that_fit(void **state)
{
	const struct pmu_options options = { .flags = PMU_SESSION_BEST_EFFORT,
					     .unavailable = 0x3f };
	struct pmu_session *session = open_with("sw_incr,cycles", options);

	assert_ok(pmu_session_start(session));
	assert_inexact(session, 0, PMU_STATUS_UNAVAILABLE, PMU_REASON_NO_COUNTER, "are taken");
	assert_true(read_exact(session, 1) > 0);
}

static void a_mask_with_no_counters_is_refused(void **state)
{
	assert_fails(try_with("cycles",
			      (struct pmu_options){ .unavailable = CYCLE_COUNTER | 0xff }),
		     -EINVAL, "leaves none");
}

static void assert_estimates(struct pmu_session *session, size_t nr_events, size_t nr_sets)
{
	assert_int_equal(pmu_plan_nr_sets(pmu_session_plan(session, 0)), nr_sets);
	assert_ok(pmu_session_start(session));
	loop_instructions(3 * N);
	assert_ok(pmu_session_stop(session));
	for (size_t i = 0; i < nr_events; i++) {
		struct pmu_count count = read_count(session, i);

		assert_int_equal(count.status, PMU_STATUS_ESTIMATED);
		assert_in_range(count.value, 3 * N / 100 * 98, 3 * N / 100 * 102);
		assert_in_range(count.raw * nr_sets, 3 * N / 100 * 90, 3 * N / 100 * 110);
	}
}

static void twelve_events_on_four_counters(void **state)
{
	assert_estimates(open_with(SIX "," SIX, (struct pmu_options){ .unavailable = 0x30 }), 12,
			 3);
}

static void a_cpu_rotates_its_sets_too(void **state)
{
	const struct pmu_options options = { .flags = PMU_SESSION_SYSTEM_WIDE };

	assert_estimates(open_with(SIX "," SIX, options), 12, 2);
}

static void a_semicolon_parts_events_that_would_fit(void **state)
{
	assert_estimates(open_session("r08;r08"), 2, 2);
}

static void a_set_that_never_ran_is_unavailable(void **state)
{
	struct pmu_session *session = open_session(SIX ",r08");
	size_t waiting;

	assert_ok(pmu_session_start(session));
	loop_instructions(1000);
	assert_ok(pmu_session_stop(session));
	waiting = read_count(session, 0).raw ? 6 : 0;
	assert_inexact(session, waiting, PMU_STATUS_UNAVAILABLE, PMU_REASON_NEVER_RAN,
		       "never came");
}

static void a_pass_counts_one_set_exactly(void **state)
{
	struct pmu_session *session = open_with(SIX ",r08,cs", (struct pmu_options){ .pass = 2 });

	assert_ok(pmu_session_start(session));
	loop_instructions(N);
	assert_ok(pmu_session_stop(session));
	assert_in_range(read_exact(session, 6), N, N + 2000);
	assert_inexact(session, 0, PMU_STATUS_UNAVAILABLE, PMU_REASON_NEVER_RAN, "another pass");
	assert_int_equal(read_count(session, 7).status, PMU_STATUS_EXACT);
}

static void a_held_counter_is_noticed_before_the_run(void **state)
{
	assert_available(CYCLE_COUNTER | 0x3f);
	hold_a_counter();
	assert_available(CYCLE_COUNTER | 0x1f);

	assert_fails(try_session("{" SIX "}"), -EBUSY, "of which pmc5 is taken");
	assert_ok(try_session(FIVE ",cycles"));
	assert_estimates(open_session(FIVE "," FIVE), 10, 2);
	close(holder);
}

static void a_counter_taken_later_is_not_a_zero(void **state)
{
	struct pmu_session *session = open_session(SIX);

	hold_a_counter();
	assert_ok(pmu_session_start(session));
	loop_instructions(N);
	assert_ok(pmu_session_stop(session));
	close(holder);
	assert_inexact(session, 0, PMU_STATUS_UNAVAILABLE, PMU_REASON_NEVER_RAN, "never came");
}

/* perf prefers the older of two pinned events, so the holder's return pushes ours off. */
static void a_counter_taken_meanwhile_is_partial(void **state)
{
	struct pmu_session *session;
	int nr_partial = 0;

	hold_a_counter();
	ioctl(holder, PERF_EVENT_IOC_DISABLE, 0);
	session = open_session(SIX);
	assert_ok(pmu_session_start(session));
	loop_instructions(N);
	ioctl(holder, PERF_EVENT_IOC_ENABLE, 0);
	loop_instructions(N);
	assert_ok(pmu_session_stop(session));
	close(holder);

	for (size_t i = 0; i < 6; i++) {
		struct pmu_count count = read_count(session, i);

		if (count.status == PMU_STATUS_EXACT) {
			assert_in_range(count.value, 2 * N, 2 * N + N / 100);
			continue;
		}
		assert_inexact(session, i, PMU_STATUS_PARTIAL, PMU_REASON_EVICTED, "another user");
		assert_in_range(count.value, N, N + N / 100);
		nr_partial++;
	}
	assert_int_equal(nr_partial, 1);
}

static void sessions_that_take_turns_are_estimated(void **state)
{
	struct pmu_session *first = open_session(FIVE), *second = open_session(FIVE);
	struct pmu_count count;

	assert_ok(pmu_session_start(first));
	assert_ok(pmu_session_start(second));
	loop_instructions(N);
	assert_ok(pmu_session_stop(second));
	assert_inexact(second, 0, PMU_STATUS_ESTIMATED, PMU_REASON_MULTIPLEXED, "scaled");
	count = read_count(second, 0);
	assert_in_range(count.value, N / 100 * 98, N / 100 * 102);
	assert_in_range(count.raw, N / 100 * 40, N / 100 * 60);
}

static void a_running_session_keeps_its_counters(void **state)
{
	struct pmu_session *session = open_session(FIVE);

	assert_ok(pmu_session_start(session));
	assert_fails(try_session("{r08,r08}"), -EBUSY, "cannot count at once");
	assert_true(read_exact(session, 0) > 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_both_backends(every_counter_can_be_used),
		on_both_backends(a_group_that_is_too_large_is_refused),
		on_both_backends(a_mask_with_no_counters_is_refused),
		on_both_backends(twelve_events_on_four_counters),
		on_both_backends(a_cpu_rotates_its_sets_too),
		on_backend(a_semicolon_parts_events_that_would_fit, "perfmon"),
		on_both_backends(a_set_that_never_ran_is_unavailable),
		on_both_backends(a_pass_counts_one_set_exactly),
		on_both_backends(best_effort_keeps_those_that_fit),
		on_backend(a_running_session_keeps_its_counters, "perfmon"),
		on_both_backends(a_held_counter_is_noticed_before_the_run),
		on_backend(a_counter_taken_later_is_not_a_zero, "perf_event"),
		on_backend(a_counter_taken_meanwhile_is_partial, "perfmon"),
		on_backend(sessions_that_take_turns_are_estimated, "perf_event"),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
