// SPDX-License-Identifier: MIT
/*
 * Contexts come and go on threads in any state, and either side may die at any
 * moment.  The fixture checks that nothing is left behind.
 *
 * Machines: smp (exact smp-hosted exact-hosted)
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "context.h"
#include "machine.h"

#define ROUNDS 60

static void sleep_forever(void *unused)
{
	pause();
}

static void spin_in_user_mode(void *unused)
{
	for (;;)
		;
}

static void spin_in_the_kernel(void *unused)
{
	const size_t size = 32 << 20;
	int zero = open("/dev/zero", O_RDONLY);
	char *buffer = malloc(size);

	while (read(zero, buffer, size) > 0)
		;
	abort();
}

static void do_nothing(void *unused)
{
}

static void *thread_does_nothing(void *unused)
{
	return NULL;
}

static void breed(void *unused)
{
	for (;;) {
		pthread_t thread;

		assert_int_equal(pthread_create(&thread, NULL, thread_does_nothing, NULL), 0);
		expect_success(spawn(do_nothing, NULL));
		pthread_join(thread, NULL);
	}
}

static uint64_t cycles_within(int context, int milliseconds)
{
	while (milliseconds-- && !read_exact(context, 0))
		usleep(1000);
	return read_exact(context, 0);
}

static void attach_repeatedly(void (*body)(void *), bool runs)
{
	struct perfmon_pmc cycles = pmc_for(0, EVENT_CYCLES);
	pid_t target = spawn(body, NULL);

	cycles.levels |= getuid() ? 0 : PERFMON_LEVEL_KERNEL;
	usleep(100000);
	for (int round = 0; round < ROUNDS; round++) {
		int context = open_context();

		write_pmc(context, cycles);
		load(context, PERFMON_TARGET_THREAD, target, PERFMON_LOAD_INHERIT);
		control(context, PERFMON_IOC_START);
		assert_int_equal(cycles_within(context, runs ? 5000 : 1) > 0, runs);
		close(context);
		assert_int_equal(proc_value("proc_sessions"), 0);
	}
	kill_child(target);
}

static void test_attach_to_a_sleeper(void **state)
{
	attach_repeatedly(sleep_forever, false);
}

static void test_attach_to_a_busy_thread(void **state)
{
	attach_repeatedly(spin_in_user_mode, true);
}

static void test_attach_to_a_thread_that_stays_in_the_kernel(void **state)
{
	attach_repeatedly(spin_in_the_kernel, true);
}

static void test_attach_to_a_thread_that_keeps_forking(void **state)
{
	attach_repeatedly(breed, true);
}

static void test_a_zombie_is_refused(void **state)
{
	pid_t child = spawn(do_nothing, NULL);
	siginfo_t info;

	assert_return_code(waitid(P_PID, child, &info, WEXITED | WNOWAIT), errno);
	assert_int_equal(try_load(open_counting(EVENT_CYCLES, 1), PERFMON_TARGET_THREAD, child, 0),
			 -ESRCH);
	expect_success(child);
}

static void monitor(void *target)
{
	for (;;) {
		int thread = open_counting(EVENT_CYCLES, 2);
		int cpu = start_counting(EVENT_CYCLES, PERFMON_TARGET_CPU, 0, 0);
		int err = try_load(thread, PERFMON_TARGET_THREAD, *(pid_t *)target,
				   PERFMON_LOAD_INHERIT);

		if (err) {
			assert_int_equal(err, -ESRCH);
		} else {
			control(thread, PERFMON_IOC_START);
			usleep(500);
			read_exact(thread, 1);
		}
		close(thread);
		close(cpu);
	}
}

static void test_either_side_dies_at_any_moment(void **state)
{
	unsigned int seed = 1;

	for (int round = 0; round < ROUNDS; round++) {
		pid_t target = spawn(breed, NULL);
		pid_t victims[] = { target, spawn(monitor, &target), spawn(monitor, &target) };

		for (int i = 0; i < 3; i++) {
			usleep(rand_r(&seed) % 20000);
			kill_child(victims[(round + i) % 3]);
		}
	}
}

static void *exec_from_thread(void *unused)
{
	execl("/bin/dd", "dd", "if=/dev/zero", "of=/dev/sw_incr", "bs=77", "count=1", "status=none",
	      NULL);
	abort();
}

static void start_thread_that_execs(void *unused)
{
	pthread_t thread;

	increment(100);
	pthread_create(&thread, NULL, exec_from_thread, NULL);
	pause();
}

/* The thread takes over its leader's id, and the leader dies. */
static void test_exec_from_a_second_thread(void **state)
{
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, PERFMON_LOAD_INHERIT);

	expect_success(spawn(start_thread_that_execs, NULL));
	assert_int_equal(read_exact(context, 0), 177);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		module_test(test_attach_to_a_sleeper),
		module_test(test_attach_to_a_busy_thread),
		module_test(test_attach_to_a_thread_that_stays_in_the_kernel),
		module_test(test_attach_to_a_thread_that_keeps_forking),
		module_test(test_a_zombie_is_refused),
		module_test(test_either_side_dies_at_any_moment),
		module_test(test_exec_from_a_second_thread),
		user_test(test_attach_to_a_sleeper),
		user_test(test_attach_to_a_busy_thread),
		user_test(test_attach_to_a_thread_that_keeps_forking),
		user_test(test_a_zombie_is_refused),
	};

	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
