// SPDX-License-Identifier: MIT
/*
 * Options that make no sense are refused, with the cause.  So are reserved fields and unknown
 * flags, or else no later release could give them a meaning.
 *
 * Machines: host
 */
#include <signal.h>

#include <pmu/sample.h>

#include "api/fixture.h"

#define EVENT "page-faults:u"

#define OPTIONS(...)  ((struct pmu_options){ sizeof(struct pmu_options), __VA_ARGS__ })
#define SAMPLING(...) (&(struct pmu_sampling){ sizeof(struct pmu_sampling), __VA_ARGS__ })
#define ONE_PERIOD    .periods = &(struct pmu_period){ .events = 10 }, .nr_periods = 1

static void assert_refused(struct pmu_options options, int err, const char *words)
{
	assert_fails(try_with(EVENT, options), err, words);
}

static void assert_sampling_refused(const struct pmu_sampling *sampling, int err, const char *words)
{
	assert_refused(OPTIONS(.sampling = sampling), err, words);
}

static void assert_period_refused(struct pmu_period period, int err, const char *words)
{
	assert_sampling_refused(SAMPLING(.periods = &period, .nr_periods = 1), err, words);
}

static int visit_nothing(const struct pmu_entry *entry, void *data)
{
	return 0;
}

static void reserved_fields_must_be_zero(void **state)
{
	assert_refused(OPTIONS(.reserved = 1), -EINVAL, "options.reserved");
	assert_sampling_refused(SAMPLING(ONE_PERIOD, .reserved = 1), -EINVAL, "sampling.reserved");
	assert_period_refused((struct pmu_period){ 10, .reserved[0] = 1 }, -EINVAL, "reserved");
	assert_period_refused((struct pmu_period){ 10, .reserved[1] = 1 }, -EINVAL, "reserved");
}

static void options_must_agree(void **state)
{
	assert_refused(OPTIONS(.model = "icx"), -EINVAL, "can only be planned for");
	assert_refused(OPTIONS(.flags = PMU_SESSION_PLAN_ANYWAY), -EINVAL, "a plan that fits");
	assert_refused(OPTIONS(.cgroups = (const char *[]){ "/", NULL }), -EINVAL, "system-wide");
}

static void sampling_has_limits(void **state)
{
	assert_sampling_refused(SAMPLING(.nr_periods = 1), -EFAULT, "periods");
	assert_sampling_refused(SAMPLING(ONE_PERIOD, .ring_size = SIZE_MAX), -EINVAL, "a ring");
	assert_sampling_refused(SAMPLING(ONE_PERIOD, .stack_size = 1 << 20), -EINVAL, "of stack");
	assert_sampling_refused(SAMPLING(ONE_PERIOD, .signal = -1), -EINVAL, "not a signal");
	assert_sampling_refused(SAMPLING(ONE_PERIOD, .signal = NSIG), -EINVAL, "not a signal");
	assert_period_refused((struct pmu_period){ 10, .random_mask = 1ULL << 32 }, -EDOM, "mask");
}

static void an_open_session_refuses_unknown_flags(void **state)
{
	struct pmu_session *session;
	int err = pmu_session_open(&session, EVENT, &OPTIONS(.sampling = SAMPLING(ONE_PERIOD)));

	if (err == -EACCES)
		skip_because("this user may not use perf_event");
	assert_ok(err);
	assert_fails(pmu_session_drain(session, visit_nothing, NULL, 1U << 31), -EINVAL, "flags");
	assert_fails(pmu_session_add_thread(session, 0, PMU_SESSION_INHERIT), -EINVAL, "flags");
	assert_fails(pmu_session_add_thread(session, -1, 0), -EINVAL, "not a thread's id");
	assert_int_equal(pmu_session_nr_rows(session), 1);
	assert_ok(pmu_session_close(session));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reserved_fields_must_be_zero),
		cmocka_unit_test(options_must_agree),
		cmocka_unit_test(sampling_has_limits),
		cmocka_unit_test(an_open_session_refuses_unknown_flags),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
