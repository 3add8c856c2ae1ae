// SPDX-License-Identifier: MIT
/*
 * An ordinary user, at each perf_event_paranoid level.
 *
 * Machines: exact
 */
#include "api/fixture.h"
#include "support/loop.h"

#define N 1000000

static void become_nobody_at(int level)
{
	set_paranoid_level(level);
	become_nobody();
}

static void user_level_needs_no_privilege(void **state)
{
	struct pmu_session *session;

	become_nobody_at(2);
	session = open_session("instructions,task-clock,page-faults:u");
	assert_int_equal(pmu_session_backend(session), PMU_BACKEND_PERF_EVENT);
	assert_ok(pmu_session_start(session));
	loop_instructions(N);
	assert_in_range(read_exact(session, 0), N, N + N / 100);
	assert_true(read_exact(session, 1) >= N);
	read_exact(session, 2);
}

static void faults_fall_back_and_say_so(void **state)
{
	struct pmu_session *session;

	become_nobody_at(2);
	session = open_session("page-faults");
	assert_int_equal(pmu_session_event(session, 0)->levels, PMU_LEVEL_USER);
	assert_ok(pmu_session_start(session));
	take_faults(1000);
	assert_in_range(read_count(session, 0).value, 1000, 1010);
	assert_inexact(session, 0, PMU_STATUS_PARTIAL, PMU_REASON_KERNEL_LEVEL, "paranoid=1");
}

static void levels_that_were_asked_for_do_not(void **state)
{
	become_nobody_at(2);
	assert_fails(try_session("page-faults:uk"), -EACCES, "forbids counting in the kernel");
	assert_fails(try_with("cycles", (struct pmu_options){ .levels = PMU_LEVEL_KERNEL }),
		     -EACCES, "paranoid=1");
}

static void switches_are_unavailable_and_never_zero(void **state)
{
	const struct pmu_options options = { .flags = PMU_SESSION_BEST_EFFORT };

	become_nobody_at(2);
	assert_fails(try_session("task-clock,cs"), -EACCES, "cannot count 'cs'");
	assert_inexact(open_with("migrations", options), 0, PMU_STATUS_UNAVAILABLE,
		       PMU_REASON_NOT_PERMITTED, "perf_event_paranoid is 2");
}

static void the_fix_that_is_named_works(void **state)
{
	become_nobody_at(1);
	assert_ok(try_session("cs,cycles:k"));
	assert_fails(try_with("cycles", (struct pmu_options){ .flags = PMU_SESSION_SYSTEM_WIDE }),
		     -EACCES, "paranoid=0");
}

static void debians_level_forbids_everything(void **state)
{
	struct pmu_machine *machine;

	become_nobody_at(3);
	assert_fails(try_session("cycles"), -EACCES, "is 3, which forbids all counting");
	assert_fails(try_session("page-faults"), -EACCES, "paranoid=2");
	assert_ok(pmu_machine_open(&machine, PMU_BACKEND_AUTO));
	assert_contains(pmu_machine_obstacle(machine, PMU_BACKEND_PERF_EVENT), "paranoid is 3");
	assert_contains(pmu_machine_obstacle(machine, PMU_BACKEND_PERFMON), "/dev/perfmon");
	pmu_machine_close(machine);
}

static void the_devices_mode_is_named(void **state)
{
	become_nobody();
	assert_fails(try_session("cycles"), -EACCES, "/dev/perfmon has mode 0600");
}

static void anothers_thread_is_not_blamed_on_the_level(void **state)
{
	become_nobody_at(2);
	assert_fails(try_with("page-faults", (struct pmu_options){ .pid = 1 }), -EACCES,
		     "thread 1 is not yours");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_any_backend(user_level_needs_no_privilege),
		on_any_backend(faults_fall_back_and_say_so),
		on_any_backend(levels_that_were_asked_for_do_not),
		on_any_backend(switches_are_unavailable_and_never_zero),
		on_any_backend(the_fix_that_is_named_works),
		on_any_backend(debians_level_forbids_everything),
		on_backend(the_devices_mode_is_named, "perfmon"),
		on_any_backend(anothers_thread_is_not_blamed_on_the_level),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
