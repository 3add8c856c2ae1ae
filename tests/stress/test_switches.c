// SPDX-License-Identifier: MIT
/*
 * Totals stay exact while threads switch, migrate, fork and exit, a CPU comes
 * and goes, and perf competes for the counters.
 *
 * Machines: smp smp-hosted
 */
#include <unistd.h>

#include "module/machine.h"
#include "module/rings.h"
#include "plan.h"
#include "storm.h"

#define PERIOD PERFMON_MIN_KERNEL_PERIOD

static uint64_t value_of(int context, unsigned int set)
{
	struct perfmon_pmd pmd = read_pmd(context, (struct perfmon_pmd){ .set = set });

	assert_int_equal(pmd.losses & ~PERFMON_LOSS_HOTPLUG, 0);
	assert_int_equal(pmd.lost_threads, 0);
	return pmd.value;
}

/*
 * Loads @context on a family of storms, and lets that switch @nr_switches times.
 * Returns the family's increments, having checked the CPUs' own counts.
 */
static uint64_t weather(int context, unsigned long nr_switches)
{
	int perf = open_perf(EVENT_SW_INCR, -1, 0, true);
	int steady = start_counting(EVENT_SW_INCR, PERFMON_TARGET_CPU, 0, 0);
	int unplugged = start_counting(EVENT_SW_INCR, PERFMON_TARGET_CPU, UNPLUGGED_CPU, 0);
	struct storm *hotplug = start_gusts(unplug_a_cpu);
	struct storm *rival = start_gusts(compete_through_perf);
	struct storm *stranger = start_gusts(wander);
	struct storm *switcher, *forker;
	uint64_t total, last = 0;

	load(context, PERFMON_TARGET_THREAD, 0, PERFMON_LOAD_INHERIT);
	control(context, PERFMON_IOC_START);
	switcher = start_storm(switch_and_migrate);
	forker = start_gusts(fork_and_exit);

	while (switcher->switches < nr_switches || !hotplug->steps || !rival->steps ||
	       !stranger->steps || !forker->steps) {
		uint64_t now;

		await_steps(switcher, 1);
		now = value_of(context, 0);
		assert_in_range(now, last, switcher->increments_begun + forker->increments_begun);
		last = now;
	}
	stop_storm(switcher);
	stop_storm(forker);
	stop_storm(stranger);
	stop_storm(rival);
	stop_storm(hotplug);
	print_message(
		"# %lu switches, %lu migrations, %lu births, %lu unplugs, %lu rounds of perf\n",
		switcher->switches, switcher->migrations, forker->births, hotplug->steps,
		rival->steps);

	total = switcher->increments + forker->increments;
	assert_int_equal(read_exact(steady, 0), read_perf(perf));
	assert_int_equal(value_of(steady, 0) + value_of(unplugged, 0),
			 total + stranger->increments);
	assert_int_equal(read_pmd(unplugged, (struct perfmon_pmd){ 0 }).losses,
			 PERFMON_LOSS_HOTPLUG);
	return total;
}

static void test_a_family_counts_exactly(void **state)
{
	int context = open_counting(EVENT_SW_INCR, 1);
	uint64_t total = weather(context, stress_size(3000, 1000000));

	assert_int_equal(value_of(context, 0), total);
}

static void test_sets_that_take_turns_add_up(void **state)
{
	int context = open_with_two_sets(PERFMON_LEVEL_KERNEL | PERFMON_LEVEL_USER);
	uint64_t total = weather(context, stress_size(400, 50000));

	assert_in_range(value_of(context, 0), 1, total - 1);
	assert_int_equal(value_of(context, 0) + value_of(context, 1), total);
}

static void test_sampling_spoils_no_count(void **state)
{
	struct perfmon_sampling request = { .flags = PERFMON_SAMPLING_PER_CPU };
	struct perfmon_period period = { .events = PERIOD };
	struct rings rings = open_rings(open_counting(EVENT_SW_INCR, 1), request, period);
	uint64_t total = weather(rings.context, stress_size(400, 50000));
	uint64_t value = value_of(rings.context, 0);

	drain(&rings, NULL, NULL);
	close_rings(&rings);
	assert_int_equal(value, total);
	/* A thread that exits takes the rest of its period with it. */
	assert_in_range(rings.samples + rings.lost, 1, total / PERIOD);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		storm_test(test_a_family_counts_exactly),
		storm_test(test_sets_that_take_turns_add_up),
		storm_test(test_sampling_spoils_no_count),
	};

	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
