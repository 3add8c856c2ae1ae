// SPDX-License-Identifier: MIT
/*
 * Rows that come and go, and snapshots of intervals and parts.
 *
 * Machines: host exact
 */
#include <pthread.h>
#include <unistd.h>

#include "api/fixture.h"

struct worker {
	pthread_t thread;
	pthread_barrier_t step;
	pid_t tid;
};

static void *work_in_steps(void *data)
{
	struct worker *worker = data;

	take_faults(1);
	worker->tid = gettid();
	pthread_barrier_wait(&worker->step);
	for (int i = 0; i < 2; i++) {
		pthread_barrier_wait(&worker->step);
		take_faults(100);
		pthread_barrier_wait(&worker->step);
	}
	return NULL;
}

static void hire(struct worker *worker)
{
	pthread_barrier_init(&worker->step, NULL, 2);
	assert_int_equal(pthread_create(&worker->thread, NULL, work_in_steps, worker), 0);
	pthread_barrier_wait(&worker->step);
}

static void step(struct worker *worker)
{
	pthread_barrier_wait(&worker->step);
	pthread_barrier_wait(&worker->step);
}

static uint64_t value_in(const struct pmu_snapshot *snapshot, size_t row)
{
	struct pmu_count count;

	assert_ok(pmu_snapshot_count(snapshot, row, 0, PMU_TOTAL, &count));
	assert_int_equal(count.status, PMU_STATUS_EXACT);
	return count.value;
}

static void rows_are_started_and_closed_apart(void **state)
{
	struct pmu_session *session = open_session("page-faults:u");
	struct pmu_snapshot *earlier, *later, *interval, *part;
	struct worker workers[2];

	for (size_t i = 0; i < 2; i++) {
		hire(&workers[i]);
		assert_ok(pmu_session_add_thread(session, workers[i].tid, 0));
		assert_ok(pmu_session_start_row(session, i + 1));
		step(&workers[i]);
	}
	assert_ok(pmu_session_close_row(session, 1));
	assert_ok(pmu_snapshot_take(&earlier, session));
	for (size_t i = 0; i < 2; i++) {
		step(&workers[i]);
		pthread_join(workers[i].thread, NULL);
	}
	assert_ok(pmu_snapshot_take(&later, session));
	assert_int_equal(pmu_snapshot_row(later, 2)->tid, workers[1].tid);
	assert_int_equal(value_in(later, 0), 0);
	assert_in_range(value_in(later, 1), 100, 102);

	assert_ok(pmu_snapshot_difference(&interval, later, earlier));
	assert_in_range(value_in(interval, PMU_TOTAL), 100, 110);
	assert_ok(pmu_snapshot_select(&part, later, (size_t[]){ 0, 2 }, 2));
	assert_int_equal(value_in(part, PMU_TOTAL), value_in(later, 2));

	pmu_snapshot_free(part);
	assert_fails(pmu_snapshot_select(&part, later, (size_t[]){ 3 }, 1), -ERANGE, "no row 3");
	pmu_snapshot_free(interval);
	pmu_snapshot_free(later);
	pmu_snapshot_free(earlier);
}

static void a_thread_that_is_gone_adds_no_row(void **state)
{
	struct pmu_session *session = open_session("task-clock");

	assert_int_equal(pmu_session_add_thread(session, 4000000, 0), -ESRCH);
	assert_int_equal(pmu_session_nr_rows(session), 1);
	assert_fails(pmu_session_start_row(session, 1), -ERANGE, "no row 1");
}

static void a_thread_that_cannot_be_counted_makes_the_total_partial(void **state)
{
	struct pmu_session *session;

	need_root();
	session = open_session("task-clock");
	become_nobody();
	assert_int_equal(pmu_session_add_thread(session, 1, 0), -EACCES);
	assert_inexact(session, 0, PMU_STATUS_PARTIAL, PMU_REASON_LOST_THREADS, "not followed");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_any_backend(rows_are_started_and_closed_apart),
		on_any_backend(a_thread_that_is_gone_adds_no_row),
		on_any_backend(a_thread_that_cannot_be_counted_makes_the_total_partial),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
