// SPDX-License-Identifier: MIT
/* Machines: host */
#include <stdlib.h>

#include "base/encoding.h"
#include "solver/solver.h"
#include "support/failure.h"

#define CYCLES	   (PMUI_GENERAL_COUNTERS | PMUI_FIXED_COUNTER(0))
#define MAX_EVENTS 7

static void cycles_leave_the_general_counters_free(void **state)
{
	struct pmui_placement events[] = { { .allowed = CYCLES }, { .allowed = CYCLES } };
	size_t misfit;

	assert_ok(pmui_solve(events, 2, 0x3f | PMUI_FIXED_COUNTER(0), &misfit));
	assert_int_equal(events[0].counter, PMU_COUNTER_FIXED);
	assert_int_equal(events[1].counter, 0);
}

static void an_earlier_event_moves_aside(void **state)
{
	struct pmui_placement events[] = { { .allowed = 3 }, { .allowed = 6 }, { .allowed = 1 } };
	size_t misfit;

	assert_ok(pmui_solve(events, 3, 7, &misfit));
	assert_int_equal(events[0].counter, 1);
	assert_int_equal(events[1].counter, 2);
	assert_int_equal(events[2].counter, 0);
}

static void a_failure_gives_the_numbers(void **state)
{
	struct pmui_placement events[4];
	size_t misfit;

	for (size_t i = 0; i < 4; i++)
		events[i].allowed = PMUI_GENERAL_COUNTERS;
	assert_fails(pmui_solve(events, 4, 3 | PMUI_FIXED_COUNTER(0), &misfit), -EBUSY,
		     "4 needed at once, 2 general and 1 fixed free");
	assert_int_equal(misfit, 2);
}

/* Hall's theorem: they fit unless some subset allows fewer counters than it has events. */
static bool can_fit(const struct pmui_placement *events, size_t nr, uint64_t available)
{
	for (unsigned int subset = 1; subset < 1U << nr; subset++) {
		uint64_t counters = 0;

		for (size_t i = 0; i < nr; i++)
			if (subset >> i & 1)
				counters |= events[i].allowed & available;
		if (__builtin_popcountll(counters) < __builtin_popcount(subset))
			return false;
	}
	return true;
}

static void assert_solved(struct pmui_placement *events, size_t nr, uint64_t available)
{
	size_t misfit;

	if (pmui_solve(events, nr, available, &misfit)) {
		assert_true(can_fit(events, misfit, available));
		assert_false(can_fit(events, misfit + 1, available));
		return;
	}
	for (size_t i = 0; i < nr; i++) {
		uint64_t counter = UINT64_C(1) << events[i].counter;

		assert_true(counter & events[i].allowed & available);
		available &= ~counter;
	}
}

static uint64_t random_mask(unsigned int *seed)
{
	return (rand_r(seed) & 0x3f) | (uint64_t)(rand_r(seed) & 3) << PMU_COUNTER_FIXED;
}

static void it_finds_an_assignment_whenever_there_is_one(void **state)
{
	struct pmui_placement events[MAX_EVENTS];
	unsigned int seed = 1;

	for (int round = 0; round < 20000; round++) {
		uint64_t available = random_mask(&seed);

		for (size_t i = 0; i < MAX_EVENTS; i++)
			events[i].allowed = random_mask(&seed);
		available |= random_mask(&seed);
		assert_solved(events, 1 + round % MAX_EVENTS, available);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(cycles_leave_the_general_counters_free),
		cmocka_unit_test(an_earlier_event_moves_aside),
		cmocka_unit_test(a_failure_gives_the_numbers),
		cmocka_unit_test(it_finds_an_assignment_whenever_there_is_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
