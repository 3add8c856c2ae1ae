// SPDX-License-Identifier: MIT
/*
 * Sets take turns, on their target's own running time.
 *
 * Machines: exact exact-hosted
 */
#include <errno.h>
#include <unistd.h>

#include "context.h"
#include "machine.h"
#include "support/loop.h"

#define MS 1000000ULL

/* Some are left empty, and must get no turn. */
static const uint16_t sets[] = { 1, 2, 5 };
#define NR_SETS (sizeof(sets) / sizeof(*sets))

static int start_sets(uint64_t event, uint32_t kind, uint32_t flags, uint64_t switch_ns)
{
	struct perfmon_load request = { sizeof(request), flags, kind, 0, switch_ns };
	int context = open_context();

	for (size_t i = 0; i < NR_SETS; i++) {
		struct perfmon_pmc pmc = pmc_for(i, event);

		pmc.set = sets[i];
		write_pmc(context, pmc);
	}
	assert_int_equal(try_ioctl(context, PERFMON_IOC_LOAD, &request), 0);
	control(context, PERFMON_IOC_START);
	return context;
}

static struct perfmon_pmd read_set(int context, size_t index)
{
	return read_pmd(context, (struct perfmon_pmd){ .set = sets[index], .reg = index });
}

/* Every increment and every moment belongs to exactly one set.  Returns the least share of time. */
static double check_turns(int context, uint64_t total)
{
	uint64_t value = 0, running_ns = 0, least_ns = UINT64_MAX;

	control(context, PERFMON_IOC_STOP);
	for (size_t i = 0; i < NR_SETS; i++) {
		struct perfmon_pmd pmd = read_set(context, i);

		value += pmd.value;
		running_ns += pmd.running_ns;
		least_ns = pmd.running_ns < least_ns ? pmd.running_ns : least_ns;
	}
	assert_int_equal(value, total);
	assert_int_equal(running_ns, read_set(context, 0).enabled_ns);
	return (double)least_ns / (double)running_ns;
}

static void work_steadily(int rounds)
{
	while (rounds--) {
		increment(10);
		loop_instructions(100000);
	}
}

static void test_a_thread_gives_equal_turns(void **state)
{
	int context = start_sets(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, MS);

	/* Only one set's counters are borrowed. */
	assert_int_equal(proc_value("CPU0  available pmcs"), CYCLE_COUNTER | 0x1f);
	work_steadily(1000);
	assert_true(check_turns(context, 10000) > 0.32);
}

static void test_a_cpu_gives_equal_turns(void **state)
{
	int context = start_sets(EVENT_SW_INCR, PERFMON_TARGET_CPU, 0, MS);

	work_steadily(1000);
	assert_true(check_turns(context, 10000) > 0.32);
}

static void test_sleeping_uses_up_no_turn(void **state)
{
	int context = start_sets(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, 50 * MS);

	for (int i = 0; i < 5; i++) {
		work_steadily(10);
		usleep(60000);
	}
	check_turns(context, 500);
	assert_int_equal(read_set(context, 0).value, 500);
	assert_int_equal(read_set(context, 1).running_ns, 0);
}

/* Each spell is too short for the timer to find the thread running. */
static void test_a_thread_that_runs_in_brief_spells(void **state)
{
	int context = start_sets(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, MS / 5);

	for (int i = 0; i < 1000; i++) {
		increment(1);
		usleep(300);
	}
	assert_true(check_turns(context, 1000) > 0.25);
}

static void increment_once(void *unused)
{
	increment(1);
}

static void test_short_lives_sample_every_set(void **state)
{
	int context = start_sets(EVENT_SW_INCR, PERFMON_TARGET_THREAD, PERFMON_LOAD_INHERIT,
				 60000 * MS);

	for (size_t i = 0; i < 4 * NR_SETS; i++)
		expect_success(spawn(increment_once, NULL));
	for (size_t i = 0; i < NR_SETS; i++)
		assert_int_equal(read_set(context, i).value, 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		module_test(test_a_thread_gives_equal_turns),
		module_test(test_a_cpu_gives_equal_turns),
		module_test(test_sleeping_uses_up_no_turn),
		module_test(test_a_thread_that_runs_in_brief_spells),
		module_test(test_short_lives_sample_every_set),
	};

	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
