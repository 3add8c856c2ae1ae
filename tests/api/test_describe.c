// SPDX-License-Identifier: MIT
/*
 * One event, by its name.
 *
 * Machines: host
 */
#include "api/fixture.h"

static void an_event_is_described_even_if_it_cannot_be_counted(void **state)
{
	char name[] = "instructions:k";
	const struct pmu_event *event;

	assert_ok(pmu_event_describe(&event, name, NULL));
	name[0] = '\0';
	assert_string_equal(event->name, "instructions:k");
	assert_string_equal(event->source, "generic");
	assert_non_null(event->description);
	assert_int_equal(event->levels, PMU_LEVEL_KERNEL);
	assert_ok(pmu_event_free(event));
}

static void another_models_event_has_its_unit_masks(void **state)
{
	const struct pmu_options options = { .size = sizeof(options),
					     .flags = PMU_SESSION_PLAN_ONLY,
					     .model = "icx" };
	const struct pmu_event *event;

	assert_ok(pmu_event_describe(&event, "MEM_LOAD_RETIRED:L1_MISS", &options));
	assert_string_equal(event->source, "icx");
	assert_string_equal(event->unit_mask->name, "L1_MISS");
	assert_true(event->nr_unit_masks > 1);
	assert_ok(pmu_event_free(event));
}

static void only_one_known_name_will_do(void **state)
{
	const struct pmu_event *event;

	assert_fails(pmu_event_describe(&event, "cylces", NULL), -ENOENT, "did you mean 'cycles'");
	assert_fails(pmu_event_describe(&event, "cs,faults", NULL), -EINVAL, "names 2 events");
	assert_fails(pmu_event_describe(&event, "", NULL), -EINVAL, "empty");
	assert_null(event);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_event_is_described_even_if_it_cannot_be_counted),
		cmocka_unit_test(another_models_event_has_its_unit_masks),
		cmocka_unit_test(only_one_known_name_will_do),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
