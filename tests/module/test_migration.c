// SPDX-License-Identifier: MIT
/*
 * Exact counts while threads move, are read from elsewhere, and share the PMU.
 *
 * Machines: smp (smp-hosted)
 */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "context.h"
#include "machine.h"

#define MAX_CPUS      8
#define NR_MIGRATIONS 1000
#define PER_STAY      1000
#define TOTAL	      ((uint64_t)NR_MIGRATIONS * PER_STAY)

static void wander(void *unused)
{
	for (int i = 0; i < NR_MIGRATIONS; i++) {
		move_to_cpu(i % nr_cpus());
		increment(PER_STAY);
	}
}

static void wander_when_told(void *unused)
{
	raise(SIGSTOP);
	wander(NULL);
}

static pid_t spawn_wanderer(void)
{
	pid_t child = spawn(wander_when_told, NULL);

	assert_int_equal(waitpid(child, NULL, WUNTRACED), child);
	return child;
}

/* Each new pinned event makes perf take all the others off the PMU and put them back. */
static void churn(void *unused)
{
	for (int i = 0;; i++)
		close(open_perf(i % 4 < 2 ? EVENT_CYCLES : EVENT_SW_INCR, -1, i % nr_cpus(), true));
}

static void test_a_million_increments_beside_perf(void **state)
{
	int perf_cpu[MAX_CPUS], perf_task[MAX_CPUS], our_cpu[MAX_CPUS];
	pid_t wanderer = spawn_wanderer();
	int thread = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, wanderer, 0);
	int cpus = nr_cpus();
	pid_t churner;

	for (int cpu = 0; cpu < cpus; cpu++) {
		perf_cpu[cpu] = open_perf(EVENT_SW_INCR, -1, cpu, true);
		perf_task[cpu] = open_perf(EVENT_SW_INCR, wanderer, cpu, false);
		our_cpu[cpu] = start_counting(EVENT_SW_INCR, PERFMON_TARGET_CPU, cpu, 0);
	}
	churner = spawn(churn, NULL);
	kill(wanderer, SIGCONT);
	/* The same work, which the thread's counts must leave out and the CPUs' must not. */
	wander(NULL);
	expect_success(wanderer);
	kill_child(churner);

	assert_int_equal(read_exact(thread, 0), TOTAL);
	for (int cpu = 0; cpu < cpus; cpu++) {
		assert_int_equal(read_perf(perf_task[cpu]), TOTAL / cpus);
		assert_int_equal(read_perf(perf_cpu[cpu]), 2 * TOTAL / cpus);
		assert_int_equal(read_exact(our_cpu[cpu], 0), 2 * TOTAL / cpus);
	}
}

static void test_reads_from_elsewhere_never_go_back(void **state)
{
	pid_t wanderer = spawn_wanderer();
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, wanderer, 0);
	uint64_t last = 0;
	int steps = 0;

	kill(wanderer, SIGCONT);
	while (!waitpid(wanderer, NULL, WNOHANG)) {
		uint64_t now = read_exact(context, 0);

		assert_in_range(now, last, TOTAL);
		steps += now != last;
		last = now;
	}
	assert_int_equal(read_exact(context, 0), TOTAL);
	assert_true(steps > 10);
}

static void increment_and_spin(void *unused)
{
	move_to_cpu(1);
	raise(SIGSTOP);
	increment(1234);
	for (;;)
		;
}

static void test_a_thread_that_never_switches_can_be_read(void **state)
{
	pid_t child = spawn(increment_and_spin, NULL);
	long long activations;
	int context;

	move_to_cpu(0);
	assert_int_equal(waitpid(child, NULL, WUNTRACED), child);
	context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, child, 0);
	activations = proc_value("CPU1  activations");
	kill(child, SIGCONT);
	await_proc_value("CPU1  owner", child);
	for (int tries = 0; tries < 500 && read_exact(context, 0) < 1234; tries++)
		usleep(1000);

	assert_int_equal(read_exact(context, 0), 1234);
	assert_true(proc_value("CPU1  activations") > activations);
	kill_child(child);
	assert_int_equal(proc_value("CPU1  owner"), -1);
}

static void *wander_as_thread(void *unused)
{
	wander(NULL);
	return NULL;
}

static void wander_in_threads(void *unused)
{
	pthread_t thread;

	assert_int_equal(pthread_create(&thread, NULL, wander_as_thread, NULL), 0);
	wander(NULL);
	pthread_join(thread, NULL);
}

static void count_own_wandering(void *unused)
{
	int inner = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);

	wander_in_threads(NULL);
	assert_int_equal(read_exact(inner, 0), TOTAL);
}

/* As when pfmon runs a program that counts for itself. */
static void test_a_family_with_contexts_of_its_own(void **state)
{
	int outer = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, PERFMON_LOAD_INHERIT);
	pid_t plain = spawn(wander_in_threads, NULL);
	pid_t counting = spawn(count_own_wandering, NULL);

	expect_success(plain);
	expect_success(counting);
	assert_int_equal(read_exact(outer, 0), 4 * TOTAL);
}

static void increment_forever(void *unused)
{
	for (;;)
		increment(PER_STAY);
}

static void test_stop_reaches_every_running_thread(void **state)
{
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, PERFMON_LOAD_INHERIT);
	pid_t children[] = { spawn(increment_forever, NULL), spawn(increment_forever, NULL) };

	for (int round = 0; round < 50; round++) {
		uint64_t stopped;

		control(context, PERFMON_IOC_STOP);
		stopped = read_exact(context, 0);
		usleep(2000);
		assert_int_equal(read_exact(context, 0), stopped);

		control(context, PERFMON_IOC_START);
		for (int tries = 0; tries < 5000 && read_exact(context, 0) == stopped; tries++)
			usleep(1000);
		assert_true(read_exact(context, 0) > stopped);
	}
	kill_child(children[0]);
	kill_child(children[1]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		module_test(test_a_million_increments_beside_perf),
		module_test(test_reads_from_elsewhere_never_go_back),
		module_test(test_a_thread_that_never_switches_can_be_read),
		module_test(test_a_family_with_contexts_of_its_own),
		module_test(test_stop_reaches_every_running_thread),
	};

	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
