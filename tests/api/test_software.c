// SPDX-License-Identifier: MIT
/*
 * Software events, which need no PMU.
 *
 * Machines: host exact bare
 */
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/fixture.h"

#define FAULTS 1000
/* What a new thread or child takes on its own account. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define START_UP_FAULTS 3000 /* most are the sanitizer's own */
#else
#define START_UP_FAULTS 100
#endif

static void need_perf_event(void)
{
	if (geteuid() && paranoid_level() > 2)
		skip_because("perf_event_paranoid forbids all counting without root");
}

/* A first, empty round pages in the code, so that the faults that follow are the test's. */
static struct pmu_session *open_faults(uint32_t flags)
{
	struct pmu_session *session;

	need_perf_event();
	session = open_with("page-faults:u,task-clock", (struct pmu_options){ .flags = flags });
	assert_ok(pmu_session_start(session));
	take_faults(0);
	read_exact(session, 0);
	assert_ok(pmu_session_stop(session));
	assert_ok(pmu_session_reset(session));
	return session;
}

static void only_what_is_between_start_and_stop_counts(void **state)
{
	struct pmu_session *session = open_faults(0);

	take_faults(77);
	assert_int_equal(read_exact(session, 0), 0);
	assert_int_equal(read_exact(session, 1), 0);
	for (int round = 1; round <= 3; round++) {
		assert_ok(pmu_session_start(session));
		assert_ok(pmu_session_start(session));
		take_faults(FAULTS);
		assert_ok(pmu_session_stop(session));
		assert_ok(pmu_session_stop(session));
		take_faults(77);
		assert_int_equal(read_exact(session, 0), round * FAULTS);
	}
	assert_true(read_exact(session, 1) > 0);
}

static void it_reads_and_resets_while_running(void **state)
{
	struct pmu_session *session = open_faults(0);

	assert_ok(pmu_session_start(session));
	take_faults(FAULTS);
	assert_int_equal(read_exact(session, 0), FAULTS);
	assert_ok(pmu_session_reset(session));
	take_faults(5);
	assert_int_equal(read_exact(session, 0), 5);
}

static void fault(uint64_t nr)
{
	take_faults(nr);
}

static void threads_count_only_if_inherited(void **state)
{
	struct pmu_session *family = open_faults(PMU_SESSION_INHERIT), *alone = open_faults(0);

	assert_ok(pmu_session_start(family));
	assert_ok(pmu_session_start(alone));
	run_in_threads(fault, FAULTS, 4);
	assert_in_range(read_exact(family, 0), 4 * FAULTS, 4 * (FAULTS + START_UP_FAULTS));
	assert_in_range(read_exact(alone, 0), 0, START_UP_FAULTS);
}

static uint64_t faults_of_child(struct pmu_session *session, uint64_t nr)
{
	assert_ok(pmu_session_reset(session));
	run_in_children(fault, nr, 1);
	return read_exact(session, 0);
}

/* What a child takes by itself depends on the CPU, so an idle one sets the bound. */
static uint64_t most_for_idle_child(struct pmu_session *session)
{
	return faults_of_child(session, 0) + START_UP_FAULTS / 3;
}

static void a_reset_forgets_exited_children(void **state)
{
	struct pmu_session *session = open_faults(PMU_SESSION_INHERIT);
	uint64_t idle;

	assert_ok(pmu_session_start(session));
	idle = most_for_idle_child(session);
	for (int round = 0; round < 3; round++)
		assert_in_range(faults_of_child(session, FAULTS), FAULTS, FAULTS + idle);
}

static void closed_sessions_add_nothing_to_a_fork(void **state)
{
	struct pmu_session *session = open_faults(PMU_SESSION_INHERIT);
	uint64_t idle;

	assert_ok(pmu_session_start(session));
	idle = most_for_idle_child(session);
	for (int i = 0; i < 100; i++)
		assert_ok(try_with("cs", (struct pmu_options){ .flags = PMU_SESSION_PLAN_ONLY }));
	assert_in_range(faults_of_child(session, 0), 1, idle);
}

static void reads_succeed_while_children_come_and_go(void **state)
{
	struct pmu_session *session = open_faults(PMU_SESSION_INHERIT);
	pid_t child;

	assert_ok(pmu_session_start(session));
	child = fork();
	if (!child) {
		for (int i = 0; i < 50; i++)
			run_in_threads(fault, 10, 4);
		_exit(0);
	}
	while (!waitpid(child, NULL, WNOHANG))
		read_exact(session, 0);
	assert_true(read_exact(session, 0) >= 50UL * 4 * 10);
}

static void sleeps_are_context_switches(void **state)
{
	struct pmu_session *session;

	need_root();
	session = open_with("cs", (struct pmu_options){ .levels = PMU_LEVEL_USER });
	assert_ok(pmu_session_start(session));
	usleep(2000);
	usleep(2000);
	assert_true(read_exact(session, 0) >= 2);
}

static void a_session_describes_itself(void **state)
{
	struct pmu_session *session;
	struct pmu_snapshot *snapshot;
	struct pmu_count count;

	need_perf_event();
	session = open_session(" Faults:u , TASK-clock");
	assert_int_equal(pmu_session_nr_events(session), 2);
	assert_string_equal(pmu_session_event(session, 0)->name, "Faults:u");
	assert_string_equal(pmu_session_event(session, 1)->unit, "ns");
	assert_null(pmu_session_event(session, 2));

	assert_ok(pmu_snapshot_take(&snapshot, session));
	assert_int_equal(pmu_snapshot_row(snapshot, 0)->tid, gettid());
	assert_int_equal(pmu_snapshot_row(snapshot, 0)->cpu, -1);
	assert_null(pmu_snapshot_row(snapshot, 1));
	assert_null(pmu_snapshot_count_detail(snapshot, 0, 0));
	assert_fails(pmu_snapshot_count(snapshot, 1, 0, PMU_TOTAL, &count), -ERANGE, "row 1");
	assert_fails(pmu_snapshot_count(snapshot, 0, 2, PMU_TOTAL, &count), -ERANGE, "event 2");
	assert_fails(pmu_snapshot_count(snapshot, 0, 0, 9, &count), -ERANGE, "core type 9");
	pmu_snapshot_free(snapshot);
}

static int count_descriptors(int flags)
{
	int nr = 0;

	for (int fd = 0; fd < 256; fd++)
		nr += fcntl(fd, F_GETFD) == flags;
	return nr;
}

static void descriptors_close_on_exec_and_do_not_leak(void **state)
{
	const struct pmu_options options = { .flags = PMU_SESSION_BEST_EFFORT };
	int kept = count_descriptors(0), closed = count_descriptors(FD_CLOEXEC);

	need_perf_event();
	assert_ok(try_with("cycles,page-faults,cs", options));
	assert_int_equal(try_session("task-clock,no-such-event"), -ENOENT);
	assert_int_equal(count_descriptors(FD_CLOEXEC), closed);

	open_with("cycles,page-faults,cs", options);
	assert_true(count_descriptors(FD_CLOEXEC) > closed);
	assert_int_equal(count_descriptors(0), kept);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_any_backend(only_what_is_between_start_and_stop_counts),
		on_any_backend(it_reads_and_resets_while_running),
		on_any_backend(threads_count_only_if_inherited),
		on_any_backend(a_reset_forgets_exited_children),
		on_any_backend(closed_sessions_add_nothing_to_a_fork),
		on_any_backend(reads_succeed_while_children_come_and_go),
		on_any_backend(sleeps_are_context_switches),
		on_any_backend(a_session_describes_itself),
		on_any_backend(descriptors_close_on_exec_and_do_not_leak),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
