// SPDX-License-Identifier: MIT
/*
 * Periods go with their threads from CPU to CPU, while the rings are read.
 *
 * Machines: smp (smp-hosted)
 */
#include <sys/wait.h>
#include <unistd.h>

#include "machine.h"
#include "rings.h"

#define NR_CHILDREN 3
#define NR_STAYS    101
#define PER_STAY    3000
#define PERIOD	    10000

static void wander(void *unused)
{
	for (int i = 0; i < NR_STAYS; i++) {
		move_to_cpu(i % nr_cpus());
		increment(PER_STAY);
	}
}

static void test_periods_migrate(void **state)
{
	struct perfmon_sampling request = { .flags = PERFMON_SAMPLING_PER_CPU };
	struct perfmon_period period = { .events = PERIOD };
	struct rings rings = open_rings(open_counting(EVENT_SW_INCR, 1), request, period);

	load(rings.context, PERFMON_TARGET_THREAD, 0, PERFMON_LOAD_INHERIT);
	control(rings.context, PERFMON_IOC_START);
	for (int i = 0; i < NR_CHILDREN; i++)
		spawn(wander, NULL);
	while (waitpid(-1, NULL, WNOHANG) >= 0) {
		drain(&rings, NULL, NULL);
		usleep(1000);
	}
	drain(&rings, NULL, NULL);

	assert_int_equal(read_exact(rings.context, 0), NR_CHILDREN * NR_STAYS * PER_STAY);
	assert_int_equal(rings.samples, NR_CHILDREN * (NR_STAYS * PER_STAY / PERIOD));
	assert_true(ring_header(&rings, 0)->head && ring_header(&rings, 1)->head);
	close_rings(&rings);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		module_test(test_periods_migrate),
	};

	return cmocka_run_group_tests(tests, set_up_machine, NULL);
}
