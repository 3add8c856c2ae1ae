// SPDX-License-Identifier: MIT
/*
 * Contexts live through a CPU going away and coming back, and through the machine's sleep.
 *
 * Machines: smp (smp-hosted)
 */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "context.h"
#include "machine.h"

static void set_online(bool online)
{
	FILE *file = fopen("/sys/devices/system/cpu/cpu1/online", "we");

	assert_non_null(file);
	fprintf(file, "%d\n", online);
	assert_int_equal(fclose(file), 0);
}

static void increment_on(int cpu, size_t count)
{
	move_to_cpu(cpu);
	increment(count);
	move_to_cpu(0);
}

static void test_a_thread_counts_on_a_cpu_that_came_back(void **state)
{
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);

	for (int round = 0; round < 3; round++) {
		increment_on(1, 100);
		set_online(false);
		increment_on(0, 10);
		set_online(true);
	}
	increment_on(1, 3);
	assert_int_equal(read_exact(context, 0), 333);
}

static void test_a_thread_counts_on_a_cpu_that_was_away_at_first(void **state)
{
	int context;

	move_to_cpu(0);
	set_online(false);
	context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 0);
	set_online(true);
	increment_on(1, 7);
	assert_int_equal(read_exact(context, 0), 7);
}

static void test_a_cpu_resumes_and_says_what_happened(void **state)
{
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_CPU, 1, 0);
	struct perfmon_pmd away, back, later;

	increment_on(1, 100);
	set_online(false);
	away = read_pmd(context, (struct perfmon_pmd){ 0 });
	set_online(true);
	back = read_pmd(context, (struct perfmon_pmd){ 0 });
	increment_on(1, 20);
	later = read_pmd(context, (struct perfmon_pmd){ 0 });

	assert_int_equal(away.value, 100);
	assert_int_equal(later.value, 120);
	assert_int_equal(later.losses, PERFMON_LOSS_HOTPLUG);
	assert_true(away.lost_ns > 0 && back.lost_ns > away.lost_ns);
	assert_int_equal(later.lost_ns, back.lost_ns);
}

static void test_a_cpu_can_be_stopped_and_closed_while_it_is_away(void **state)
{
	int stopped = start_counting(EVENT_SW_INCR, PERFMON_TARGET_CPU, 1, 0);
	int closed = start_counting(EVENT_SW_INCR, PERFMON_TARGET_CPU, 1, 0);

	move_to_cpu(0);
	set_online(false);
	control(stopped, PERFMON_IOC_STOP);
	close(closed);
	set_online(true);
	increment_on(1, 5);
	assert_int_equal(read_pmd(stopped, (struct perfmon_pmd){ 0 }).value, 0);
	assert_int_equal(proc_value("CPU1  available pmcs"), CYCLE_COUNTER | 0x1f);
}

/* While this is open the kernel is prepared to hibernate, but everything goes on running. */
static int prepare_to_sleep(void)
{
	if (access("/dev/snapshot", F_OK))
		skip_because("this kernel cannot hibernate");

	int snapshot = open("/dev/snapshot", O_RDONLY | O_CLOEXEC);

	assert_true(snapshot >= 0);
	return snapshot;
}

static void sleep_and_count_again(uint32_t kind)
{
	struct perfmon_pmd awake, later;
	long long available;
	int context, snapshot;

	move_to_cpu(0);
	context = start_counting(EVENT_SW_INCR, kind, 0, 0);
	increment(100);
	snapshot = prepare_to_sleep();
	available = proc_value("CPU0  available pmcs");
	close(snapshot);
	awake = read_pmd(context, (struct perfmon_pmd){ 0 });
	increment(20);
	later = read_pmd(context, (struct perfmon_pmd){ 0 });

	assert_int_equal(available, ALL_COUNTERS);
	assert_int_equal(later.value, 120);
	assert_int_equal(later.losses, PERFMON_LOSS_HOTPLUG);
	assert_int_equal(later.lost_ns, awake.lost_ns);
}

static void test_a_thread_gets_new_counters_after_sleep(void **state)
{
	sleep_and_count_again(PERFMON_TARGET_THREAD);
}

static void test_the_boot_cpu_gets_new_counters_after_sleep(void **state)
{
	sleep_and_count_again(PERFMON_TARGET_CPU);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		module_test(test_a_thread_counts_on_a_cpu_that_came_back),
		module_test(test_a_thread_counts_on_a_cpu_that_was_away_at_first),
		module_test(test_a_cpu_resumes_and_says_what_happened),
		module_test(test_a_cpu_can_be_stopped_and_closed_while_it_is_away),
		module_test(test_a_thread_gets_new_counters_after_sleep),
		module_test(test_the_boot_cpu_gets_new_counters_after_sleep),
	};

	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
