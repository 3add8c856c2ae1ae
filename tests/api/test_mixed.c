// SPDX-License-Identifier: MIT
/*
 * Two core types, on CPUs 0-1 and 2-3.
 *
 * Machines: mixed
 */
#include <unistd.h>

#include "api/fixture.h"
#include "support/loop.h"

#define N	    UINT64_C(10000000)
#define LITTLE_ONLY "armv8_cortex_a53/inst_retired/"

/*
 * The emulator counts other CPUs' work too, and a kernel with lockdep does a lot
 * in the background.  Wrong scaling would still show, as a tenfold count.
 */
static uint64_t margin(uint64_t expected)
{
	return access("/proc/lockdep", F_OK) ? expected / 50 + N / 5 : expected / 4 + 3 * N;
}

#define assert_near(value, expected) assert_in_range(value, expected, (expected) + margin(expected))

static void work_on_both_types(struct pmu_session *session)
{
	move_to_cpu(0);
	assert_ok(pmu_session_start(session));
	loop_instructions(N);
	move_to_cpu(2);
	loop_instructions(9 * N);
	assert_ok(pmu_session_stop(session));
}

static uint64_t exact_part(const struct pmu_snapshot *snapshot, size_t row, size_t core_type)
{
	struct pmu_count count;

	assert_ok(pmu_snapshot_count(snapshot, row, 0, core_type, &count));
	assert_int_equal(count.status, PMU_STATUS_EXACT);
	return count.value;
}

static void the_total_is_exact_and_split_by_type(void **state)
{
	struct pmu_session *session = open_session("instructions,task-clock");
	struct pmu_snapshot *snapshot;
	struct pmu_count count;

	work_on_both_types(session);
	assert_near(read_exact(session, 0), 10 * N);
	assert_ok(pmu_snapshot_take(&snapshot, session));
	assert_string_equal(pmu_snapshot_core_type(snapshot, 1), "armv8_cortex_a72");
	assert_null(pmu_snapshot_core_type(snapshot, 2));
	assert_near(exact_part(snapshot, 0, 0), N);
	assert_near(exact_part(snapshot, 0, 1), 9 * N);
	assert_fails(pmu_snapshot_count(snapshot, 0, 1, 0, &count), -ENODATA, "task-clock");
	pmu_snapshot_free(snapshot);
}

static void it_stays_exact_while_running(void **state)
{
	struct pmu_session *session = open_session("instructions");

	assert_ok(pmu_session_start(session));
	for (int cpu = 0; cpu < 8; cpu++) {
		assert_ok(pmu_session_reset(session));
		move_to_cpu(cpu % 4);
		loop_instructions(N);
		assert_near(read_exact(session, 0), N);
	}
}

static void one_types_event_is_partial_and_not_scaled(void **state)
{
	struct pmu_session *sessions[] = { open_session(LITTLE_ONLY),
					   open_session(LITTLE_ONLY ",cycles") };

	for (size_t i = 0; i < 2; i++) {
		work_on_both_types(sessions[i]);
		assert_inexact(sessions[i], 0, PMU_STATUS_PARTIAL, PMU_REASON_CORE_TYPE,
			       "armv8_cortex_a72 (CPUs 2-3)");
		assert_near(read_count(sessions[i], 0).value, N);
	}
}

static void it_is_exact_if_the_thread_stays_there(void **state)
{
	struct pmu_session *session = open_session(LITTLE_ONLY);

	move_to_cpu(1);
	assert_ok(pmu_session_start(session));
	loop_instructions(N);
	assert_near(read_exact(session, 0), N);
}

/* Waiting for a turn is made up for on each type apart, and time on the other type is not. */
static void sets_take_turns_on_both_types(void **state)
{
	struct pmu_session *session = open_session("r08,r08,r08,r08," LITTLE_ONLY
						   ";r08,r08,r08,r08");

	move_to_cpu(0);
	assert_ok(pmu_session_start(session));
	loop_instructions(10 * N);
	move_to_cpu(2);
	loop_instructions(30 * N);
	assert_ok(pmu_session_stop(session));

	assert_inexact(session, 5, PMU_STATUS_ESTIMATED, PMU_REASON_MULTIPLEXED, "scaled");
	assert_near(read_count(session, 0).value + N / 2, 40 * N);
	assert_near(read_count(session, 5).value + N / 2, 40 * N);
	assert_inexact(session, 4, PMU_STATUS_PARTIAL, PMU_REASON_CORE_TYPE, "armv8_cortex_a72");
	assert_true(read_count(session, 4).value < 10 * N + margin(10 * N));
}

static void each_cpu_has_a_row(void **state)
{
	const struct pmu_options options = { .flags = PMU_SESSION_SYSTEM_WIDE, .cpus = "2, 0" };
	struct pmu_session *session = open_with("instructions," LITTLE_ONLY, options);
	struct pmu_snapshot *snapshot;
	struct pmu_count count;

	work_on_both_types(session);
	assert_ok(pmu_snapshot_take(&snapshot, session));
	assert_int_equal(pmu_snapshot_row(snapshot, 1)->cpu, 2);
	assert_null(pmu_snapshot_row(snapshot, 2));
	assert_near(exact_part(snapshot, 0, PMU_TOTAL), N);
	assert_near(exact_part(snapshot, 1, PMU_TOTAL), 9 * N);
	assert_near(exact_part(snapshot, PMU_TOTAL, 1), 9 * N);
	assert_int_equal(pmu_snapshot_count(snapshot, 0, 0, 1, &count), -ENODATA);
	assert_ok(pmu_snapshot_count(snapshot, 1, 1, PMU_TOTAL, &count));
	assert_int_equal(count.status, PMU_STATUS_UNAVAILABLE);
	assert_int_equal(count.reason, PMU_REASON_CORE_TYPE);
	pmu_snapshot_free(snapshot);
}

static void cpus_that_all_lack_an_event_refuse_it(void **state)
{
	const struct pmu_options options = { .flags = PMU_SESSION_SYSTEM_WIDE, .cpus = "2-3" };

	assert_fails(try_with(LITTLE_ONLY, options), -EOPNOTSUPP, "the chosen CPUs lack it");
}

static void the_machine_shows_both_types(void **state)
{
	struct pmu_machine *machine;

	assert_ok(pmu_machine_open(&machine, PMU_BACKEND_AUTO));
	assert_string_equal(pmu_machine_core_type(machine, 0)->cpus, "0-1");
	assert_string_equal(pmu_machine_core_type(machine, 1)->cpus, "2-3");
	for (size_t type = 0; type < 2; type++)
		assert_int_equal(pmu_machine_core_type(machine, type)->available, 0x10000003f);
	assert_null(pmu_machine_core_type(machine, 2));
	pmu_machine_close(machine);
}

static void an_offline_cpu_has_no_row(void **state)
{
	struct pmu_options options = { .flags = PMU_SESSION_SYSTEM_WIDE };
	struct pmu_snapshot *snapshot;

	set_cpu_online(1, false);
	assert_ok(pmu_snapshot_take(&snapshot, open_with("cycles", options)));
	assert_int_equal(pmu_snapshot_row(snapshot, 1)->cpu, 2);
	assert_null(pmu_snapshot_row(snapshot, 3));
	pmu_snapshot_free(snapshot);
	options.cpus = "0-1";
	assert_fails(try_with("cycles", options), -ENXIO, "CPU 1 is offline");
}

static void a_cpu_that_goes_offline_is_partial(void **state)
{
	const struct pmu_options options = { .flags = PMU_SESSION_SYSTEM_WIDE, .cpus = "1" };
	struct pmu_session *session = open_with("cycles,instructions,cpu-clock", options);

	move_to_cpu(1);
	assert_ok(pmu_session_start(session));
	loop_instructions(N);
	move_to_cpu(0);
	set_cpu_online(1, false);
	set_cpu_online(1, true);
	assert_ok(pmu_session_stop(session));
	assert_inexact(session, 1, PMU_STATUS_PARTIAL, PMU_REASON_HOTPLUG, "offline");
	assert_inexact(session, 2, PMU_STATUS_PARTIAL, PMU_REASON_HOTPLUG, "offline");
	assert_near(read_count(session, 1).value, N);
}

/* It is counted there or it is partial, but never too low and exact. */
static void a_type_that_comes_online_later_is_noticed(void **state)
{
	struct pmu_session *session;
	struct pmu_count count;

	set_cpu_online(2, false);
	set_cpu_online(3, false);
	session = open_session("instructions");
	set_cpu_online(2, true);
	work_on_both_types(session);
	count = read_count(session, 0);
	assert_near(count.value, count.status == PMU_STATUS_EXACT ? 10 * N : N);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_both_backends(the_total_is_exact_and_split_by_type),
		on_both_backends(it_stays_exact_while_running),
		on_both_backends(one_types_event_is_partial_and_not_scaled),
		on_both_backends(it_is_exact_if_the_thread_stays_there),
		on_both_backends(sets_take_turns_on_both_types),
		on_both_backends(each_cpu_has_a_row),
		on_both_backends(cpus_that_all_lack_an_event_refuse_it),
		on_both_backends(the_machine_shows_both_types),
		on_both_backends(an_offline_cpu_has_no_row),
		on_both_backends(a_cpu_that_goes_offline_is_partial),
		on_both_backends(a_type_that_comes_online_later_is_noticed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
