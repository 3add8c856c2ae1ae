// SPDX-License-Identifier: MIT
/*
 * A thread reads its own session without the lock, whatever else is done to it.
 *
 * Machines: host (smp-fast)
 */
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "api/fixture.h"

static struct pmu_session *session;
static int nr_turns, nr_failures;

static void start_session(void)
{
	session = open_session(has_pmu() ? "cycles" : "task-clock");
	nr_turns = nr_failures = 0;
	assert_ok(pmu_session_start(session));
}

static void note_turn(bool ok)
{
	__atomic_add_fetch(&nr_failures, !ok, __ATOMIC_RELAXED);
	__atomic_add_fetch(&nr_turns, 1, __ATOMIC_RELAXED);
}

static bool has_turns_left(int nr)
{
	return __atomic_load_n(&nr_turns, __ATOMIC_RELAXED) < nr;
}

static void *meddle(void *unused)
{
	while (has_turns_left(1000))
		note_turn(!pmu_session_reset(session) && !pmu_session_stop(session) &&
			  !pmu_session_reset(session) && !pmu_session_start(session));
	return NULL;
}

/* A baseline that is later than its reading would give a negative number. */
static void another_thread_may_stop_and_reset(void **state)
{
	pthread_t thread;
	bool ok = true;

	start_session();
	assert_int_equal(pthread_create(&thread, NULL, meddle, NULL), 0);
	while (ok && has_turns_left(1000)) {
		struct pmu_count count;

		ok = !pmu_session_read(session, &count, 1) && count.status == PMU_STATUS_EXACT &&
		     count.value < INT64_MAX && count.enabled_ns < INT64_MAX;
	}
	assert_int_equal(pthread_join(thread, NULL), 0);
	assert_true(ok && !nr_failures);
}

static void read_in_handler(int signal)
{
	struct pmu_count count;
	int saved = errno, err = pmu_session_read(session, &count, 1);

	note_turn(err == -EDEADLK || (!err && count.value < INT64_MAX));
	errno = saved;
}

static void a_handler_that_interrupts_a_call_does_not_deadlock(void **state)
{
	const struct itimerval often = { { 0, 1000 }, { 0, 1000 } };
	int err = 0;

	start_session();
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = read_in_handler }, NULL);
	setitimer(ITIMER_REAL, &often, NULL);
	while (!err && has_turns_left(100))
		err = pmu_session_reset(session) || pmu_session_start(session);
	setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
	assert_int_equal(err, 0);
	assert_int_equal(nr_failures, 0);
}

static void *close_the_row(void *unused)
{
	note_turn(!pmu_session_close_row(session, 0));
	return NULL;
}

static void another_thread_may_close_the_row(void **state)
{
	pthread_t thread;
	uint64_t value = 0;

	start_session();
	assert_int_equal(pthread_create(&thread, NULL, close_the_row, NULL), 0);
	while (has_turns_left(1))
		assert_true(read_exact(session, 0) >= value);
	assert_int_equal(pthread_join(thread, NULL), 0);
	assert_int_equal(nr_failures, 0);

	value = read_exact(session, 0);
	assert_true(value > 0);
	assert_ok(pmu_session_start(session));
	assert_int_equal(read_exact(session, 0), value);
}

static void an_added_row_joins_the_total(void **state)
{
	uint64_t before;

	session = open_session("page-faults:u");
	take_faults(1);
	assert_ok(pmu_session_add_thread(session, gettid(), 0));
	assert_ok(pmu_session_start(session));
	before = read_exact(session, 0);
	take_faults(100);
	assert_in_range(read_exact(session, 0) - before, 200, 299);
}

static void a_refused_event_keeps_its_place(void **state)
{
	if (has_pmu())
		skip_because("it needs a machine without a PMU");
	session = open_with("cycles,task-clock",
			    (struct pmu_options){ .flags = PMU_SESSION_BEST_EFFORT });
	assert_ok(pmu_session_start(session));
	assert_int_equal(read_count(session, 0).status, PMU_STATUS_UNAVAILABLE);
	assert_int_equal(read_count(session, 0).reason, PMU_REASON_NO_PMU);
	assert_true(read_exact(session, 1) > 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_any_backend(another_thread_may_stop_and_reset),
		on_any_backend(a_handler_that_interrupts_a_call_does_not_deadlock),
		on_any_backend(another_thread_may_close_the_row),
		on_any_backend(an_added_row_joins_the_total),
		on_any_backend(a_refused_event_keeps_its_place),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
