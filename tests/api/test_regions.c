// SPDX-License-Identifier: MIT
/*
 * What the calls on regions return.  cli/test_regions.sh checks what pfmon makes of them.
 *
 * Machines: host
 */
#include <pthread.h>
#include <stdlib.h>

#include "support/failure.h"

#define NR_THREADS 4

static void test_null_names(void **state)
{
	assert_fails(pmu_region_begin(NULL), -EFAULT, "NULL");
	assert_fails(pmu_region_end(NULL), -EFAULT, "NULL");
	assert_fails(pmu_mark(NULL, 0), -EFAULT, "NULL");
}

static void test_memory_takes_a_name_and_a_real_range(void **state)
{
	static char bytes[8];

	assert_ok(pmu_memory_name("bytes", bytes, sizeof(bytes)));
	assert_ok(pmu_memory_name("none", NULL, 0));
	assert_ok(pmu_memory_forget(bytes, sizeof(bytes)));
	assert_fails(pmu_memory_name(NULL, bytes, 1), -EFAULT, "NULL");
	assert_fails(pmu_memory_name("", bytes, 1), -EINVAL, "empty");
	assert_fails(pmu_memory_name("all", bytes, SIZE_MAX), -ERANGE, "address space");
	assert_fails(pmu_memory_forget(bytes, SIZE_MAX), -ERANGE, "address space");
}

static void test_data_needs_a_name_and_a_region(void **state)
{
	assert_fails(pmu_region_reads("grid"), -ENOENT, "to read 'grid'");
	assert_fails(pmu_region_writes("grid"), -ENOENT, "to write 'grid'");
	assert_ok(pmu_region_begin("solve"));
	assert_ok(pmu_region_reads("grid"));
	assert_ok(pmu_region_writes("grid"));
	assert_fails(pmu_region_reads(NULL), -EFAULT, "NULL");
	assert_fails(pmu_region_writes(""), -EINVAL, "empty");
	assert_ok(pmu_region_end("solve"));
}

static void test_names_are_copied(void **state)
{
	char name[] = "one";

	assert_ok(pmu_region_begin(name));
	memcpy(name, "two", sizeof(name));
	assert_fails(pmu_region_end(name), -ENOENT, "'two'");
	assert_ok(pmu_region_end("one"));
}

static void test_errno_is_kept(void **state)
{
	errno = EDOM;
	pmu_region_end("never begun");
	assert_int_equal(errno, EDOM);
}

static int leave_early(void)
{
	PMU_REGION("outer");
	PMU_REGION("inner");

	return pmu_region_end("outer") == -EILSEQ;
}

static void test_a_scope_ends_with_its_block(void **state)
{
	assert_true(leave_early());
	assert_fails(pmu_region_end("inner"), -ENOENT, "'inner'");
}

static void *end_what_is_not_ours(void *result)
{
	int err = 0;

	for (int i = 0; !err && i < 5000; i++)
		err = pmu_region_begin("own") ?: pmu_region_end("own");
	*(int *)result = err ?: pmu_region_end("main's");
	return NULL;
}

static void test_regions_belong_to_their_thread(void **state)
{
	pthread_t threads[NR_THREADS];
	int results[NR_THREADS];

	assert_ok(pmu_region_begin("main's"));
	for (int i = 0; i < NR_THREADS; i++)
		assert_false(pthread_create(&threads[i], NULL, end_what_is_not_ours, &results[i]));
	for (int i = 0; i < NR_THREADS; i++) {
		pthread_join(threads[i], NULL);
		assert_int_equal(results[i], -ENOENT);
	}
	assert_ok(pmu_region_end("main's"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(test_errno_is_kept),
		cmocka_unit_test(test_null_names),
		cmocka_unit_test(test_memory_takes_a_name_and_a_real_range),
		cmocka_unit_test(test_data_needs_a_name_and_a_region),
		cmocka_unit_test(test_names_are_copied),
		cmocka_unit_test(test_a_scope_ends_with_its_block),
		cmocka_unit_test(test_regions_belong_to_their_thread),
	};

	setenv("PMU_REGIONS", "1", 1);
	setenv("PMU_OUTPUT", "/dev/null", 1);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
