// SPDX-License-Identifier: MIT
/*
 * A monitor and its target are killed at random moments, in either order.  The
 * other goes on, a third party's count stays right, and every counter goes back.
 *
 * Machines: smp smp-hosted
 */
#include <errno.h>
#include <unistd.h>

#include "module/machine.h"
#include "module/rings.h"
#include "plan.h"
#include "storm.h"

#define MAX_DELAY_US 30000

static pid_t target_pid;

static void work(struct storm *storm)
{
	for (int i = 0; i < 10; i++)
		increment_up_to(storm, PERFMON_MIN_KERNEL_PERIOD);
	fork_and_exit(storm);
}

/* Returns false if the target is dead. */
static bool watch_target(int context)
{
	int err = try_load(context, PERFMON_TARGET_THREAD, target_pid, PERFMON_LOAD_INHERIT);

	if (err == -ESRCH)
		return false;

	assert_int_equal(err, 0);
	control(context, PERFMON_IOC_START);
	sleep_up_to(MAX_DELAY_US);
	return true;
}

static void count(struct storm *storm)
{
	int cpu = start_counting(EVENT_SW_INCR, PERFMON_TARGET_CPU, (int)random_below(nr_cpus()),
				 0);
	int thread = open_counting(EVENT_SW_INCR, 2);

	if (watch_target(thread))
		read_exact(thread, 1);
	close(thread);
	close(cpu);
}

static void count_in_turns(struct storm *storm)
{
	int context = open_with_two_sets(PERFMON_LEVEL_USER);

	if (watch_target(context))
		control(context, PERFMON_IOC_UNLOAD);
	close(context);
}

/* Three samples fill half a ring, and then the target waits for a monitor that never reads. */
static void sample_and_block(struct storm *storm)
{
	struct perfmon_sampling request = {
		.flags = PERFMON_SAMPLING_PER_CPU | PERFMON_SAMPLING_BLOCK,
		.ring_size = 4096,
		.stack_size = 512,
	};
	struct perfmon_period period = { .events = PERFMON_MIN_KERNEL_PERIOD };
	struct rings rings = open_rings(open_counting(EVENT_SW_INCR, 1), request, period);

	watch_target(rings.context);
	close_rings(&rings);
}

static void kill_both(void)
{
	static const storm_step_fn monitors[] = { count, count_in_turns, sample_and_block };
	int witness = start_counting(EVENT_SW_INCR, PERFMON_TARGET_THREAD, 0, PERFMON_LOAD_INHERIT);
	struct storm *target = start_storm(work);
	bool target_first = random_below(2);
	struct storm *monitor;

	target_pid = target->pid;
	monitor = start_storm(monitors[random_below(3)]);
	await_steps(monitor, random_below(2));

	sleep_up_to(MAX_DELAY_US);
	kill_storm(target_first ? target : monitor);
	await_steps(target_first ? monitor : target, 1);
	sleep_up_to(MAX_DELAY_US);
	kill_storm(target_first ? monitor : target);

	assert_in_range(read_exact(witness, 0), target->increments, target->increments_begun);
}

static void test_either_side_is_killed(void **state)
{
	unsigned long kills;

	for (kills = 0; kills < stress_size(8, 1000); kills += 2) {
		kill_both();
		clean_up(state);
	}
	print_message("# %lu kills\n", kills);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		storm_test(test_either_side_is_killed),
	};

	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
