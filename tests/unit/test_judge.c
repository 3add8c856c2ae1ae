// SPDX-License-Identifier: MIT
/* Machines: host */
#include "session/judge.h"
#include "support/failure.h"

#define MS UINT64_C(1000000)

/* A reading's value, time enabled and time running, and then any other fields. */
#define READING(v, enabled, running, ...)                                                   \
	{                                                                                   \
		.value = (v), .enabled_ns = (enabled), .running_ns = (running), __VA_ARGS__ \
	}

#define READINGS(...)                                                                         \
	.readings = (const struct pmui_reading[]){ __VA_ARGS__ }, .nr_slots = 1, .stride = 1, \
	.nr = sizeof((const struct pmui_reading[]){ __VA_ARGS__ }) / sizeof(struct pmui_reading)

#define assert_verdict(expected, status_name, reason_name, ...)             \
	do {                                                                \
		pmui_judge(&(struct pmui_evidence){ __VA_ARGS__ }, &count); \
		assert_int_equal(count.value, expected);                    \
		assert_int_equal(count.status, PMU_STATUS_##status_name);   \
		assert_int_equal(count.reason, PMU_REASON_##reason_name);   \
	} while (0)

static struct pmu_count count;

static void two_core_types_add_up_exactly(void **state)
{
	assert_verdict(100, EXACT, NONE, READINGS(READING(10, 30, 30), READING(90, 70, 70)));
	assert_int_equal(count.enabled_ns, 100);
	assert_int_equal(count.running_ns, 100);
}

static void a_task_that_never_ran_is_an_exact_zero(void **state)
{
	assert_verdict(0, EXACT, NONE, READINGS(READING(0, 0, 0)));
	assert_verdict(0, EXACT, NONE, READINGS(READING(0, 0, 0)), .kernel_denied = true,
		       .false_pmu = true);
}

static void each_core_type_is_scaled_by_itself(void **state)
{
	assert_verdict(130, ESTIMATED, MULTIPLEXED,
		       READINGS(READING(10, 40, 10), READING(90, 60, 60)));
	assert_int_equal(count.raw, 100);
}

static void scaling_does_not_overflow(void **state)
{
	assert_verdict(UINT64_C(1) << 61, ESTIMATED, MULTIPLEXED,
		       READINGS(READING(UINT64_C(1) << 60, 2000 * MS, 1000 * MS)));
	assert_verdict(UINT64_MAX, ESTIMATED, MULTIPLEXED,
		       READINGS(READING(UINT64_C(1) << 60, MS, 1), READING(5, 1, 1)));
}

static void a_lacking_core_type_is_never_extrapolated(void **state)
{
	assert_verdict(10, PARTIAL, CORE_TYPE,
		       READINGS(READING(10, 30, 30),
				READING(0, 70, 0, .flags = PMUI_READING_LACKING)));
	assert_verdict(10, EXACT, NONE,
		       READINGS(READING(10, 30, 30),
				READING(0, 0, 0, .flags = PMUI_READING_LACKING)));
	assert_verdict(0, UNAVAILABLE, CORE_TYPE,
		       READINGS(READING(0, 0, 0),
				READING(0, 70, 0, .flags = PMUI_READING_LACKING)));
}

static void a_turn_that_never_came_is_not_a_zero(void **state)
{
	assert_verdict(0, UNAVAILABLE, NEVER_RAN, READINGS(READING(0, 50, 0)));
	assert_verdict(10, PARTIAL, NEVER_RAN, READINGS(READING(0, 50, 0), READING(10, 50, 50)));
}

static void losses_make_a_count_partial(void **state)
{
	assert_verdict(7, PARTIAL, EVICTED,
		       READINGS(READING(7, 50, 50, .lost_ns = 20, .flags = PMUI_READING_EVICTED)));
	assert_int_equal(count.running_ns, 30);
	assert_verdict(7, PARTIAL, HOTPLUG,
		       READINGS(READING(7, 50, 50, .lost_ns = 1, .flags = PMUI_READING_HOTPLUG)));
	assert_verdict(0, PARTIAL, HOTPLUG,
		       READINGS(READING(0, 0, 0, .lost_ns = 1, .flags = PMUI_READING_HOTPLUG)));
	assert_verdict(7, PARTIAL, LOST_THREADS, READINGS(READING(7, 50, 50, .lost_threads = 1)));
	assert_verdict(0, UNAVAILABLE, EVICTED, READINGS(READING(0, 50, 50, .lost_ns = 50)));
}

static void a_loss_before_the_reset_is_forgotten(void **state)
{
	const struct pmui_reading before = READING(7, 50, 50, .lost_ns = 20, .lost_threads = 1);
	struct pmui_reading now = READING(10, 90, 90, .lost_ns = 20, .lost_threads = 1,
					  .flags = PMUI_READING_EVICTED);

	pmui_reading_subtract(&now, &before);
	assert_verdict(3, EXACT, NONE, .readings = &now, .nr = 1, .nr_slots = 1);
	pmui_reading_subtract(&now, &before);
	assert_int_equal(now.value, 0);
}

static void circumstances_count_too(void **state)
{
	assert_verdict(0, UNAVAILABLE, NO_PMU, .refusal = PMU_REASON_NO_PMU);
	assert_verdict(73, PARTIAL, KERNEL_LEVEL, READINGS(READING(73, 5, 5)),
		       .kernel_denied = true);
	assert_verdict(0, UNAVAILABLE, FALSE_PMU, READINGS(READING(0, MS, MS)), .false_pmu = true);
	assert_verdict(1, EXACT, NONE, READINGS(READING(1, MS, MS)), .false_pmu = true);
}

static bool is_stuck(const struct pmui_reading *readings, size_t nr)
{
	return pmui_judge_is_stuck(&(struct pmui_evidence){ readings, nr, .nr_slots = nr });
}

static void only_a_full_run_of_zeros_shows_a_false_pmu(void **state)
{
	const struct pmui_reading readings[] = {
		READING(0, MS, MS),
		READING(1, MS, MS),
		READING(0, 500, 500),
		READING(0, 2 * MS, MS),
		READING(0, MS, MS, .lost_ns = 1),
	};

	assert_true(is_stuck(readings, 1));
	assert_false(is_stuck(readings, 2));
	for (size_t i = 1; i < sizeof(readings) / sizeof(readings[0]); i++)
		assert_false(is_stuck(&readings[i], 1));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(two_core_types_add_up_exactly),
		cmocka_unit_test(a_task_that_never_ran_is_an_exact_zero),
		cmocka_unit_test(each_core_type_is_scaled_by_itself),
		cmocka_unit_test(scaling_does_not_overflow),
		cmocka_unit_test(a_lacking_core_type_is_never_extrapolated),
		cmocka_unit_test(a_turn_that_never_came_is_not_a_zero),
		cmocka_unit_test(losses_make_a_count_partial),
		cmocka_unit_test(a_loss_before_the_reset_is_forgotten),
		cmocka_unit_test(circumstances_count_too),
		cmocka_unit_test(only_a_full_run_of_zeros_shows_a_false_pmu),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
