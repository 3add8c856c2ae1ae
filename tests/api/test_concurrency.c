// SPDX-License-Identifier: MIT
/*
 * Threads, signal handlers, cancellation and fork().
 *
 * Machines: host (smp)
 */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/fixture.h"

#define NR_THREADS 4
#define NR_ROUNDS  20

static const struct pmu_options best_effort = {
	.size = sizeof(best_effort),
	.flags = PMU_SESSION_BEST_EFFORT,
};

/* cmocka's assertions work only in the test's own thread and process. */
static atomic_int failed_line;
#define expect(condition) ((condition) ? (void)0 : (void)(failed_line = __LINE__))

static pthread_t threads[NR_THREADS];
static atomic_bool should_stop;

static void start_threads(void *(*work)(void *), void *data)
{
	failed_line = 0;
	should_stop = false;
	for (int i = 0; i < NR_THREADS; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, work, data), 0);
}

static void join_threads(void)
{
	should_stop = true;
	for (int i = 0; i < NR_THREADS; i++)
		assert_int_equal(pthread_join(threads[i], NULL), 0);
	assert_int_equal(failed_line, 0);
}

/* The hardware event, where there is one, brings in the back end under test. */
static struct pmu_session *open_counting(void)
{
	struct pmu_session *session = open_with("task-clock,cycles", best_effort);

	if (read_count(session, 0).status != PMU_STATUS_EXACT)
		skip_because("perf_event is not permitted");
	assert_ok(pmu_session_start(session));
	return session;
}

static uint64_t clock_of(struct pmu_session *session)
{
	struct pmu_count counts[2] = { 0 };

	expect(!pmu_session_read(session, counts, 2));
	return counts[0].value;
}

static void *grow_and_read(void *session)
{
	uint64_t latest = 0;

	for (int i = 0; i < NR_ROUNDS; i++) {
		struct pmu_snapshot *snapshot;
		uint64_t now = clock_of(session);

		expect(now >= latest);
		latest = now;
		expect(i % 10 || !pmu_session_add_thread(session, gettid(), 0));
		expect(!pmu_session_stop(session));
		expect(!pmu_session_start(session));
		expect(pmu_session_plan(session, pmu_session_nr_rows(session) - 1));
		expect(!pmu_snapshot_take(&snapshot, session));
		expect(pmu_snapshot_row(snapshot, 0));
		expect(!pmu_snapshot_free(snapshot));
	}
	return NULL;
}

static void threads_share_a_session(void **state)
{
	struct pmu_session *session = open_counting();

	start_threads(grow_and_read, session);
	for (int i = 0; i < NR_ROUNDS; i++)
		clock_of(session);
	join_threads();
	assert_int_equal(pmu_session_nr_rows(session), 1 + NR_THREADS * NR_ROUNDS / 10);
}

/* Both copies of libpfm4 are loaded and used.  The guests' has no x86 tables. */
static void use_libpfm(void)
{
	const struct pmu_options options = { .size = sizeof(options),
					     .flags = PMU_SESSION_PLAN_ONLY,
					     .model = "icx" };
	const struct pmu_event *event;

	expect(!pmu_event_describe(&event, "perf::PERF_COUNT_SW_PAGE_FAULTS", NULL));
	expect(!pmu_event_free(event));
	expect(!pmu_event_describe(&event, "perf::PERF_COUNT_SW_TASK_CLOCK", &options));
	expect(!pmu_event_free(event));
}

static void *open_and_close(void *unused)
{
	struct pmu_session *session;

	for (int i = 0; i < NR_ROUNDS; i++) {
		expect(!pmu_session_open(&session, "task-clock", &best_effort));
		use_libpfm();
		expect(!pmu_session_close(session));
	}
	return NULL;
}

static void threads_share_the_library(void **state)
{
	start_threads(open_and_close, NULL);
	join_threads();
}

static void *close_once(void *session)
{
	return pmu_session_close(session) ? NULL : session;
}

static void only_one_of_several_closes_succeeds(void **state)
{
	struct pmu_session *session;
	int nr = 0;

	assert_ok(pmu_session_open(&session, "task-clock", &best_effort));
	start_threads(close_once, session);
	for (int i = 0; i < NR_THREADS; i++) {
		void *closed;

		assert_int_equal(pthread_join(threads[i], &closed), 0);
		nr += closed != NULL;
	}
	assert_int_equal(nr, 1);
}

static void *work_while_cancelled(void *session)
{
	struct pmu_session *own;

	pthread_cancel(pthread_self());
	expect(!pmu_session_add_thread(session, gettid(), 0));
	clock_of(session);
	expect(!pmu_session_open(&own, "task-clock,cycles", &best_effort));
	expect(!pmu_session_close(own));
	expect(!pmu_session_close_row(session, pmu_session_nr_rows(session) - 1));
	return session;
}

static void cancellation_waits_until_a_session_is_left(void **state)
{
	struct pmu_session *session = open_counting();
	pthread_t thread;
	void *result;

	failed_line = 0;
	assert_int_equal(pthread_create(&thread, NULL, work_while_cancelled, session), 0);
	assert_int_equal(pthread_join(thread, &result), 0);
	assert_ptr_equal(result, session);
	assert_int_equal(failed_line, 0);
}

static struct pmu_session *interrupted;
static atomic_int nr_refusals;

/* NOLINTBEGIN(bugprone-signal-handler): the call from a handler is what is tested. */
static void start_in_handler(int signal)
{
	int saved = errno, err = pmu_session_start(interrupted);

	expect(!err || err == -EDEADLK);
	nr_refusals += err == -EDEADLK;
	errno = saved;
}
/* NOLINTEND(bugprone-signal-handler) */

static void a_signal_handler_cannot_deadlock(void **state)
{
	const struct itimerval often = { { 0, 2000 }, { 0, 2000 } }, never = { 0 };

#ifdef __SANITIZE_THREAD__
	skip_because("ThreadSanitizer holds signals back");
#endif
	interrupted = open_counting();
	failed_line = nr_refusals = 0;
	signal(SIGALRM, start_in_handler);
	setitimer(ITIMER_REAL, &often, NULL);
	for (int i = 0; !nr_refusals && i < 10000000; i++)
		expect(!pmu_session_reset(interrupted));
	setitimer(ITIMER_REAL, &never, NULL);
	signal(SIGALRM, SIG_DFL);
	assert_true(nr_refusals);
	assert_int_equal(failed_line, 0);
}

static void in_child(void (*work)(struct pmu_session *), struct pmu_session *session)
{
	pid_t child = fork();
	int status;

	if (!child) {
		alarm(120);
		work(session);
		if (failed_line)
			dprintf(STDERR_FILENO, "the child failed at line %d\n", failed_line);
		_exit(failed_line != 0);
	}
	expect(waitpid(child, &status, 0) == child && !status);
}

static void start_afresh(struct pmu_session *inherited)
{
	struct pmu_count counts[2];
	struct pmu_session *own;

	expect(pmu_session_read(inherited, counts, 2) == -ECHILD);
	expect(pmu_session_reset(inherited) == -ECHILD);
	expect(pmu_session_stop(inherited) == -ECHILD);
	expect(strstr(pmu_error_message(), "before fork()"));
	expect(!pmu_session_close(inherited));
	expect(pmu_session_close(inherited) == -EBADF);

	expect(!pmu_session_open(&own, "task-clock", NULL));
	expect(!pmu_session_start(own));
	use_libpfm();
	expect(clock_of(own));
	expect(!pmu_session_close(own));
}

static void a_child_leaves_its_parent_counting(void **state)
{
	struct pmu_session *session = open_counting();
	struct pmu_count before[2], after[2];

	failed_line = 0;
	in_child(start_afresh, session);
	assert_int_equal(failed_line, 0);
	assert_ok(pmu_session_read(session, before, 2));
	take_faults(10);
	assert_ok(pmu_session_read(session, after, 2));
	for (int i = 0; i < 1 + has_pmu(); i++) {
		assert_int_equal(after[i].status, PMU_STATUS_EXACT);
		assert_true(after[i].value > before[i].value);
	}
}

static int first_free_fd;
static struct pmu_snapshot *inherited_snapshot;

static void reuse_descriptor(struct pmu_session *inherited)
{
	struct pmu_count count;

	expect(pmu_snapshot_count(inherited_snapshot, 0, 0, PMU_TOTAL, &count) == -ECHILD);
	expect(!pmu_snapshot_free(inherited_snapshot));
	expect(dup(0) == first_free_fd);
	expect(!pmu_session_close(inherited));
	expect(fcntl(first_free_fd, F_GETFD) >= 0);
}

static void a_child_holds_none_of_its_parents_counters(void **state)
{
	struct pmu_session *session;

	failed_line = 0;
	first_free_fd = dup(0);
	close(first_free_fd);
	session = open_counting();
	assert_ok(pmu_snapshot_take(&inherited_snapshot, session));
	in_child(reuse_descriptor, session);
	assert_ok(pmu_snapshot_free(inherited_snapshot));
	assert_int_equal(failed_line, 0);
}

static void *hold_locks(void *session)
{
	while (!should_stop) {
		clock_of(session);
		use_libpfm();
	}
	return NULL;
}

static void a_child_finds_no_lock_held(void **state)
{
	struct pmu_session *session;

#ifdef __SANITIZE_ADDRESS__
	skip_because("AddressSanitizer's own allocator may be left locked by fork()");
#endif
	session = open_counting();
	start_threads(hold_locks, session);
	for (int i = 0; !failed_line && i < NR_ROUNDS / 2; i++)
		in_child(start_afresh, session);
	join_threads();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_any_backend(threads_share_the_library),
		on_any_backend(threads_share_a_session),
		on_backend(threads_share_a_session, "perf_event"),
		on_any_backend(only_one_of_several_closes_succeeds),
		on_any_backend(a_signal_handler_cannot_deadlock),
		on_any_backend(a_child_leaves_its_parent_counting),
		on_backend(a_child_leaves_its_parent_counting, "perf_event"),
		on_any_backend(a_child_holds_none_of_its_parents_counters),
		on_any_backend(a_child_finds_no_lock_held),
		on_any_backend(cancellation_waits_until_a_session_is_left),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
