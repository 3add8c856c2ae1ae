// SPDX-License-Identifier: MIT
/*
 * Counters are shared with perf, and the masks tell the truth about it.
 *
 * Machines: smp (smp-hosted)
 */
#include <errno.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "context.h"
#include "machine.h"

static void expect_masks(uint64_t threads, uint64_t cpu0, uint64_t cpu1)
{
	assert_int_equal(proc_value("available pmcs"), threads);
	assert_int_equal(proc_value("CPU0  available pmcs"), cpu0);
	assert_int_equal(proc_value("CPU1  available pmcs"), cpu1);
	assert_int_equal(get_pmu(PERFMON_TARGET_CPU, 1).available, cpu1);
}

/* All but the highest @count general counters. */
static uint64_t all_but(int count)
{
	return CYCLE_COUNTER | ((1U << (NR_GENERAL - count)) - 1);
}

static void sleep_forever(void *unused)
{
	pause();
}

static void test_mask_follows_a_counter_taken_and_given_back(void **state)
{
	int general, cycles, more_cycles;

	expect_masks(ALL_COUNTERS, ALL_COUNTERS, ALL_COUNTERS);
	general = open_perf(EVENT_SW_INCR, -1, 1, true);
	expect_masks(all_but(1), ALL_COUNTERS, all_but(1));
	cycles = open_perf(EVENT_CYCLES, -1, 0, true);
	expect_masks(0x1f, 0x3f, all_but(1));
	more_cycles = open_perf(EVENT_CYCLES, -1, 0, true);
	expect_masks(0x1f, 0x1f, all_but(1));

	close(more_cycles);
	close(cycles);
	expect_masks(all_but(1), ALL_COUNTERS, all_but(1));
	ioctl(general, PERF_EVENT_IOC_DISABLE, 0);
	expect_masks(ALL_COUNTERS, ALL_COUNTERS, ALL_COUNTERS);
}

static void test_flexible_events_hold_nothing(void **state)
{
	for (int i = 0; i < NR_GENERAL; i++)
		open_perf(EVENT_SW_INCR, -1, 0, false);

	expect_masks(ALL_COUNTERS, ALL_COUNTERS, ALL_COUNTERS);
	load(open_counting(EVENT_SW_INCR, NR_GENERAL), PERFMON_TARGET_THREAD, 0, 0);
}

/* A pinned per-task event that is pushed off once never counts again. */
static void test_looking_and_failing_disturb_nobody(void **state)
{
	int perf[NR_GENERAL - 1];

	move_to_cpu(0);
	open_perf(EVENT_SW_INCR, -1, 1, true);
	for (int i = 0; i < NR_GENERAL - 1; i++)
		perf[i] = open_perf(EVENT_SW_INCR, 0, 0, true);

	assert_int_equal(proc_value("available pmcs"), all_but(1));
	assert_int_equal(try_load(open_counting(EVENT_SW_INCR, NR_GENERAL), PERFMON_TARGET_THREAD,
				  0, 0),
			 -EBUSY);
	increment(10);
	for (int i = 0; i < NR_GENERAL - 1; i++)
		assert_int_equal(read_perf(perf[i]), 10);
}

static void test_threads_share_counters_and_cpus_do_not(void **state)
{
	pid_t other = spawn(sleep_forever, NULL);
	int on_cpu = open_counting(EVENT_SW_INCR, 3);

	load(open_counting(EVENT_SW_INCR, 4), PERFMON_TARGET_THREAD, 0, 0);
	load(open_counting(EVENT_CYCLES, 4), PERFMON_TARGET_THREAD, other, 0);
	expect_masks(ALL_COUNTERS, all_but(4), all_but(4));
	assert_int_equal(proc_value("proc_sessions"), 2);

	assert_int_equal(try_load(on_cpu, PERFMON_TARGET_CPU, 1, 0), -EBUSY);
	load(open_counting(EVENT_SW_INCR, 2), PERFMON_TARGET_CPU, 1, 0);
	expect_masks(all_but(2), all_but(4), all_but(6));
	assert_int_equal(proc_value("sys_sessions"), 1);
	kill_child(other);
}

static void test_contexts_on_one_thread_get_disjoint_counters(void **state)
{
	int first = open_counting(EVENT_SW_INCR, 4);
	int second = open_counting(EVENT_SW_INCR, 2);

	write_pmc(first, pmc_for(PERFMON_FIXED, EVENT_CYCLES));
	load(first, PERFMON_TARGET_THREAD, 0, 0);
	assert_int_equal(get_pmu(PERFMON_TARGET_THREAD, 0).available, 0x3);
	assert_int_equal(try_load(open_counting(EVENT_SW_INCR, 3), PERFMON_TARGET_THREAD, 0, 0),
			 -EBUSY);
	load(second, PERFMON_TARGET_THREAD, 0, 0);

	control(first, PERFMON_IOC_START);
	increment(100);
	control(second, PERFMON_IOC_START);
	increment(20);
	control(first, PERFMON_IOC_UNLOAD);
	increment(3);
	assert_int_equal(read_exact(first, 3), 120);
	assert_int_equal(read_exact(second, 1), 23);
	expect_masks(ALL_COUNTERS, all_but(2), all_but(2));
}

static void test_counters_go_back_when_the_last_thread_exits(void **state)
{
	pid_t child = spawn(sleep_forever, NULL);
	int context = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, child, 0);

	assert_int_equal(proc_value("CPU0  available pmcs"), all_but(1));
	kill_child(child);
	await_proc_value("CPU0  available pmcs", ALL_COUNTERS);
	control(context, PERFMON_IOC_STOP);
	assert_int_equal(read_exact(context, 0), 0);
}

/* Perf prefers older pinned events, so one that is enabled again can push ours off. */
static void lose_and_regain_a_counter(uint32_t kind)
{
	const struct perfmon_pmd general = { .reg = 0 };
	int elders[NR_GENERAL];
	struct perfmon_pmd pmd;
	uint64_t lost_ns;
	int context;

	move_to_cpu(0);
	for (int i = 0; i < NR_GENERAL; i++)
		elders[i] = open_perf(EVENT_SW_INCR, -1, 0, true);
	ioctl(elders[0], PERF_EVENT_IOC_DISABLE, 0);
	context = start_counting(EVENT_SW_INCR, kind, 0, 0);
	increment(100);
	assert_int_equal(read_exact(context, 0), 100);

	increment(100);
	ioctl(elders[0], PERF_EVENT_IOC_ENABLE, 0);
	increment(20);
	pmd = read_pmd(context, general);
	assert_int_equal(pmd.value, 200);
	assert_int_equal(pmd.losses, PERFMON_LOSS_EVICTED);
	assert_in_range(pmd.lost_ns, 1, pmd.running_ns);

	close(elders[0]);
	await_proc_value("CPU0  available pmcs", CYCLE_COUNTER);
	lost_ns = read_pmd(context, general).lost_ns;
	increment(3);
	pmd = read_pmd(context, general);
	assert_int_equal(pmd.value, 203);
	assert_int_equal(pmd.lost_ns, lost_ns);
}

static void test_a_thread_reports_an_eviction_and_resumes(void **state)
{
	lose_and_regain_a_counter(PERFMON_TARGET_THREAD);
}

static void test_a_cpu_reports_an_eviction_and_resumes(void **state)
{
	lose_and_regain_a_counter(PERFMON_TARGET_CPU);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		module_test(test_mask_follows_a_counter_taken_and_given_back),
		module_test(test_flexible_events_hold_nothing),
		module_test(test_looking_and_failing_disturb_nobody),
		module_test(test_threads_share_counters_and_cpus_do_not),
		module_test(test_contexts_on_one_thread_get_disjoint_counters),
		module_test(test_counters_go_back_when_the_last_thread_exits),
		module_test(test_a_thread_reports_an_eviction_and_resumes),
		module_test(test_a_cpu_reports_an_eviction_and_resumes),
	};

	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
