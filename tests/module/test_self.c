// SPDX-License-Identifier: MIT
/*
 * The short cuts for a thread that counts itself, which need no opt-in.
 *
 * Machines: smp (smp-hosted mixed)
 */
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "machine.h"
#include "page.h"

static void expect_long_way(int context)
{
	struct totals totals;

	assert_int_equal(try_read_self(context, 1, &totals), -EREMOTE);
}

static void test_it_agrees_with_read_pmds(void **state)
{
	int context = open_context();
	struct totals totals;

	write_pmc(context, pmc_for(PERFMON_FIXED, EVENT_CYCLES));
	write_pmc(context, pmc_for(3, EVENT_SW_INCR));
	load(context, PERFMON_TARGET_THREAD, 0, 0);
	for (uint64_t i = 1; i <= 40; i++) {
		control(context, PERFMON_IOC_START);
		move_to_cpu((int)i % nr_cpus());
		increment(10);
		assert_int_equal(try_read_self(context, 2, &totals), 0);
		assert_int_equal(totals.values[0], 10 * i);
		control(context, PERFMON_IOC_STOP);
		increment(7);
	}
	assert_int_equal(try_read_self(context, 2, &totals), 0);
	assert_int_equal(totals.values[0], read_exact(context, 3));
	assert_int_equal(totals.values[1], read_exact(context, PERFMON_FIXED));
	assert_int_equal(totals.enabled_ns,
			 read_pmd(context, (struct perfmon_pmd){ .reg = 3 }).enabled_ns);
}

static void test_bad_arguments(void **state)
{
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);
	struct totals totals;

	assert_int_equal(try_read_self(context, 0, &totals), -EINVAL);
	assert_int_equal(try_read_self(context, 2, &totals), -EINVAL);
	assert_int_equal(try_read_self(context, 2000, &totals), -EINVAL);
	assert_int_equal(try_read_self(context, 1, NULL), -EFAULT);
	assert_int_equal(try_ioctl(context, PERFMON_IOC_STOP, &totals), -EINVAL);
	assert_int_equal(try_map(context, getpagesize(), PROT_READ, MAP_SHARED, 0), -EPERM);
	assert_int_equal(user_access(), 0);
}

static void expect_long_way_in_child(void *context)
{
	expect_long_way(*(int *)context);
}

static void test_only_the_thread_itself_is_served(void **state)
{
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);

	expect_success(spawn(expect_long_way_in_child, &context));
	expect_long_way(open_context());
	expect_long_way(open_counting(EVENT_SW_INCR, 1));
	move_to_cpu(0);
	expect_long_way(start_counting(EVENT_SW_INCR, PERFMON_TARGET_CPU, 0, 0));
	expect_long_way(
		start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, PERFMON_LOAD_INHERIT));
}

static void test_counts_from_an_earlier_load_are_not_left_out(void **state)
{
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);

	increment(5);
	control(context, PERFMON_IOC_UNLOAD);
	expect_long_way(context);
	load(context, PERFMON_TARGET_THREAD, 0, 0);
	expect_long_way(context);
	assert_int_equal(read_exact(context, 0), 5);
}

static void start_and_stop_forever(void *context)
{
	for (;;) {
		try_ioctl(*(int *)context, PERFMON_IOC_START, NULL);
		try_ioctl(*(int *)context, PERFMON_IOC_UNLOAD, NULL);
		try_load(*(int *)context, PERFMON_TARGET_THREAD, getppid(), 0);
		try_ioctl(*(int *)context, PERFMON_IOC_STOP, NULL);
	}
}

/* The short cuts take no lock, so nothing but their own care keeps them from an unload. */
static void test_racing_with_another_user_of_the_descriptor(void **state)
{
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);
	pid_t rival = spawn(start_and_stop_forever, &context);
	struct totals totals;
	uint64_t last = 0;

	for (uint64_t i = 1; i <= 3000; i++) {
		uint64_t now;

		try_ioctl(context, PERFMON_IOC_START, NULL);
		increment(1);
		try_ioctl(context, PERFMON_IOC_STOP, NULL);
		now = try_read_self(context, 1, &totals) ? read_exact(context, 0) :
							   totals.values[0];
		assert_in_range(now, last, i);
		last = now;
	}
	kill_child(rival);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		module_test(test_it_agrees_with_read_pmds),
		module_test(test_bad_arguments),
		module_test(test_only_the_thread_itself_is_served),
		module_test(test_counts_from_an_earlier_load_are_not_left_out),
		module_test(test_racing_with_another_user_of_the_descriptor),
	};

	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
