// SPDX-License-Identifier: MIT
/*
 * The self-test notices a wrong count.  No machine here has one, so the work lies instead.
 *
 * Machines: host
 */
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "checkup/counts.h"
#include "support/skip.h"

static char report[1024];

static struct findings check_with(int (*perform)(uint64_t amount))
{
	const struct pmu_options options = { .size = sizeof(options),
					     .backend = PMU_BACKEND_PERF_EVENT };
	struct findings findings = { .out = fmemopen(report, sizeof(report), "w") };
	struct known_work work = known_faults;

	work.perform = perform;
	checkup_count(&findings, &options, &work, "faults");
	fclose(findings.out);
	if (strstr(report, "cannot count"))
		skip_because("this user may not count page faults");
	return findings;
}

static int fault_too_often(uint64_t amount)
{
	return known_faults.perform(amount + amount / known_faults.amount);
}

static int stand_still(uint64_t amount)
{
	return 0;
}

static int run_out_of_memory(uint64_t amount)
{
	return -ENOMEM;
}

static void one_too_many_is_wrong(void **state)
{
#ifdef __SANITIZE_THREAD__
	skip_because("ThreadSanitizer's shadow memory takes page faults too");
#endif
	assert_int_equal(check_with(fault_too_often).nr_wrong, 1);
	assert_non_null(strstr(report, "WRONG"));
	assert_non_null(strstr(report, "counted 251 of 250"));
}

static void an_exact_zero_is_wrong(void **state)
{
	assert_int_equal(check_with(stand_still).nr_wrong, 1);
}

static void work_that_fails_proves_nothing(void **state)
{
	struct findings findings = check_with(run_out_of_memory);

	assert_int_equal(findings.nr_counts, 0);
	assert_int_equal(findings.nr_wrong, 0);
	assert_non_null(strstr(report, "not checked"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_too_many_is_wrong),
		cmocka_unit_test(an_exact_zero_is_wrong),
		cmocka_unit_test(work_that_fails_proves_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
