// SPDX-License-Identifier: MIT
/*
 * Core types that really differ.  The little ones, CPUs 0 and 1, are made to
 * have 4 general counters and no instruction event.
 *
 * Machines: mixed (mixed-hosted)
 */
#include <errno.h>
#include <sched.h>
#include <unistd.h>

#include "context.h"
#include "machine.h"
#include "support/loop.h"
#include "support/module.h"

#define LITTLE		(1U << 0)
#define BIG		(1U << 1)
#define LITTLE_COUNTERS (CYCLE_COUNTER | 0xf)
#define LENGTH		10000000

static struct perfmon_pmd read_on(int context, unsigned int reg, uint32_t core_types)
{
	return read_pmd(context, (struct perfmon_pmd){ .reg = reg, .core_types = core_types });
}

static void test_threads_get_what_all_types_have(void **state)
{
	assert_int_equal(get_pmu(PERFMON_TARGET_CPU, 1).core_type, 0);
	assert_int_equal(get_pmu(PERFMON_TARGET_CPU, 2).core_type, 1);
	assert_string_equal(get_pmu(PERFMON_TARGET_CPU, 2).model, "armv8_cortex_a72");
	assert_int_equal(proc_value("CPU0  implemented pmcs"), LITTLE_COUNTERS);
	assert_int_equal(proc_value("CPU3  implemented pmcs"), ALL_COUNTERS);
	assert_int_equal(proc_value("implemented pmcs"), LITTLE_COUNTERS);
	assert_int_equal(proc_value("available pmcs"), LITTLE_COUNTERS);
	assert_int_equal(system("grep -q '^mode  *: generic$' /proc/perfmon"), 0); /* NOLINT */

	assert_int_equal(try_load(open_counting(EVENT_SW_INCR, 5), PERFMON_TARGET_THREAD, 0, 0),
			 -EBUSY);
}

static void test_a_cpu_context_has_its_own_whole_pmu(void **state)
{
	int context = open_counting(EVENT_SW_INCR, NR_GENERAL);

	assert_int_equal(try_load(context, PERFMON_TARGET_CPU, 0, 0), -EBUSY);
	load(context, PERFMON_TARGET_CPU, 2, 0);
	control(context, PERFMON_IOC_START);
	move_to_cpu(2);
	increment(10);
	assert_int_equal(read_exact(context, NR_GENERAL - 1), 10);
}

static void test_a_million_increments_across_types(void **state)
{
	int context = open_counting(EVENT_SW_INCR, 4);
	cpu_set_t allowed;

	load(context, PERFMON_TARGET_THREAD, 0, 0);
	control(context, PERFMON_IOC_START);
	assert_return_code(sched_getaffinity(0, sizeof(allowed), &allowed), errno);
	assert_int_equal(CPU_COUNT(&allowed), 4);

	for (int i = 0; i < 250; i++) {
		move_to_cpu(i % 2);
		increment(400);
		move_to_cpu(2 + i % 2);
		increment(3600);
	}
	assert_int_equal(read_exact(context, 3), 1000000);
	assert_int_equal(read_on(context, 3, LITTLE).value, 100000);
	assert_int_equal(read_on(context, 3, BIG).value, 900000);
}

static void work_on(int cpu)
{
	move_to_cpu(cpu);
	increment(77);
	loop_instructions(LENGTH);
}

static void test_each_type_counts_its_own_encoding(void **state)
{
	struct perfmon_pmc little = pmc_for(0, EVENT_SW_INCR), big = pmc_for(0, EVENT_INSTRUCTIONS);
	int context = open_context();

	little.core_types = LITTLE;
	big.core_types = BIG;
	write_pmc(context, little);
	write_pmc(context, big);
	load(context, PERFMON_TARGET_THREAD, 0, 0);
	control(context, PERFMON_IOC_START);
	work_on(0);
	work_on(2);
	work_on(1);
	assert_int_equal(read_on(context, 0, LITTLE).value, 2 * 77);
	assert_in_range(read_on(context, 0, BIG).value, LENGTH, 2 * LENGTH - 1);
}

static void test_a_type_that_lacks_the_event_shows_as_time_not_counted(void **state)
{
	struct perfmon_pmc little_only = pmc_for(0, EVENT_INSTRUCTIONS);
	int context = start_counting(EVENT_INSTRUCTIONS, PERFMON_TARGET_THREAD, 0, 0);
	struct perfmon_pmd all, little;

	work_on(0);
	work_on(2);
	control(context, PERFMON_IOC_STOP);
	all = read_on(context, 0, 0);
	little = read_on(context, 0, LITTLE);
	assert_int_equal(all.supported, BIG);
	assert_int_equal(little.value + little.running_ns, 0);
	assert_true(little.enabled_ns > LENGTH);
	assert_int_equal(all.enabled_ns - all.running_ns, little.enabled_ns);

	little_only.core_types = LITTLE;
	assert_int_equal(try_write_pmc(open_context(), little_only), -EOPNOTSUPP);
}

static int make_types_differ(void **state)
{
	return reload_module(UNEQUAL_TYPES) ?: set_up_machine(state);
}

static int make_types_alike(void **state)
{
	return reload_module("");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		module_test(test_threads_get_what_all_types_have),
		module_test(test_a_cpu_context_has_its_own_whole_pmu),
		module_test(test_a_million_increments_across_types),
		module_test(test_each_type_counts_its_own_encoding),
		module_test(test_a_type_that_lacks_the_event_shows_as_time_not_counted),
	};

	return cmocka_run_group_tests(tests, make_types_differ, make_types_alike);
}
