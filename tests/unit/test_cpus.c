// SPDX-License-Identifier: MIT
/* Machines: host */
#include <stdlib.h>

#include "base/cpus.h"
#include "support/failure.h"

static void assert_reads_as(const char *typed, const char *canonical)
{
	struct pmui_cpus cpus;
	char *list;

	assert_ok(pmui_cpus_parse(&cpus, typed));
	list = pmui_cpus_format(&cpus);
	assert_string_equal(list, canonical);
	free(list);
}

static void lists_are_taken_as_people_type_them(void **state)
{
	assert_reads_as("0", "0");
	assert_reads_as("3,1,2,2", "1-3");
	assert_reads_as(" 0, 2 - 4 ,\t9,\n", "0,2-4,9");
	assert_reads_as("010 12", "10,12");
	assert_reads_as("1023-1025,8190-8191", "1023-1025,8190-8191");
	assert_reads_as("", "");
}

static void malformed_lists_are_quoted(void **state)
{
	static const char *const lists[] = { "a", "1-", "-1", "3-1", "1-2-3", "0x1", "1;2", "1.5" };
	struct pmui_cpus cpus;

	for (size_t i = 0; i < sizeof(lists) / sizeof(lists[0]); i++)
		assert_fails(pmui_cpus_parse(&cpus, lists[i]), -EINVAL, lists[i]);
}

static void huge_numbers_are_no_cpu(void **state)
{
	struct pmui_cpus cpus;

	assert_fails(pmui_cpus_parse(&cpus, "8192"), -ENXIO, "CPU 8192 does not exist");
	assert_fails(pmui_cpus_parse(&cpus, "0-99999999999999999999"), -ENXIO, "does not exist");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lists_are_taken_as_people_type_them),
		cmocka_unit_test(malformed_lists_are_quoted),
		cmocka_unit_test(huge_numbers_are_no_cpu),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
