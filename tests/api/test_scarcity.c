// SPDX-License-Identifier: MIT
/*
 * Too few counters.  The emulated PMU has six general ones and the cycle counter.
 *
 * Machines: exact
 */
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

static void one_more_is_refused_by_name(void **state)
{
	assert_fails(try_session(SIX ",sw_incr,r08,cycles"), -EBUSY,
		     "cannot count 'sw_incr': too few free counters: 9 needed at once, 6 ");
}

static void best_effort_keeps_those_that_fit(void **state)
{
	struct pmu_session *session = open_with(
		SIX ",sw_incr,cycles", (struct pmu_options){ .flags = PMU_SESSION_BEST_EFFORT });

	assert_ok(pmu_session_start(session));
	assert_true(read_exact(session, 5) > 0);
	assert_inexact(session, 6, PMU_STATUS_UNAVAILABLE, PMU_REASON_NO_COUNTER, "too few");
	assert_true(read_exact(session, 7) > 0);
}

static void a_held_counter_is_noticed_before_the_run(void **state)
{
	assert_available(CYCLE_COUNTER | 0x3f);
	hold_a_counter();
	assert_available(CYCLE_COUNTER | 0x1f);
	assert_fails(try_session(SIX), -EBUSY, "6 needed at once, 5 ");
	assert_ok(try_session(FIVE ",cycles"));
	close(holder);
	assert_ok(try_session(SIX));
}

static void a_counter_taken_later_is_not_a_zero(void **state)
{
	struct pmu_session *session = open_session(SIX);

	hold_a_counter();
	assert_ok(pmu_session_start(session));
	loop_instructions(N);
	assert_ok(pmu_session_stop(session));
	close(holder);
	assert_inexact(session, 0, PMU_STATUS_UNAVAILABLE, PMU_REASON_NEVER_RAN, "no turn");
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
	assert_fails(try_session("r08,r08"), -EBUSY, "2 needed at once, 1 ");
	assert_true(read_exact(session, 0) > 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_both_backends(every_counter_can_be_used),
		on_both_backends(one_more_is_refused_by_name),
		on_both_backends(best_effort_keeps_those_that_fit),
		on_both_backends(a_running_session_keeps_its_counters),
		on_both_backends(a_held_counter_is_noticed_before_the_run),
		on_backend(a_counter_taken_later_is_not_a_zero, "perf_event"),
		on_backend(sessions_that_take_turns_are_estimated, "perf_event"),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
