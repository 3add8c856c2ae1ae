// SPDX-License-Identifier: MIT
/* Machines: host */
#include "backend/perf_event/time.h"
#include "support/skip.h"

static void assert_split(uint64_t enabled, uint64_t ran_a, uint64_t ran_b, uint64_t on_a,
			 uint64_t on_b)
{
	const uint64_t running[] = { ran_a, ran_b };
	uint64_t on_type[2];

	pmui_perf_split_time(enabled, running, on_type, 2);
	assert_int_equal(on_type[0], on_a);
	assert_int_equal(on_type[1], on_b);
}

static void time_on_the_other_type_is_not_missing(void **state)
{
	assert_split(100, 10, 90, 10, 90);
	assert_split(100, 103, 0, 103, 0);
	assert_split(0, 0, 0, 0, 0);
}

static void missing_time_goes_to_a_type_that_never_counted(void **state)
{
	assert_split(100, 10, 0, 10, 90);
	assert_split(100, 0, 10, 90, 10);
}

static void otherwise_it_is_shared_and_never_rounded_away(void **state)
{
	assert_split(100, 10, 40, 20, 80);
	assert_split(101, 50, 50, 51, 51);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(time_on_the_other_type_is_not_missing),
		cmocka_unit_test(missing_time_goes_to_a_type_that_never_counted),
		cmocka_unit_test(otherwise_it_is_shared_and_never_rounded_away),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
