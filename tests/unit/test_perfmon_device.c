// SPDX-License-Identifier: MIT
/* Machines: host */
#include "backend/perfmon/device.h"
#include "support/failure.h"

static void another_abi_has_its_own_error(void **state)
{
	struct perfmon_info info = { .abi_version = PERFMON_ABI_VERSION, .nr_core_types = 1 };

	assert_ok(pmui_perfmon_check_info(&info));
	info.abi_version = 99;
	assert_fails(pmui_perfmon_check_info(&info), -EPROTO, "ABI version 99");
}

static void a_module_with_no_pmu_is_of_no_use(void **state)
{
	const struct perfmon_info info = { .abi_version = PERFMON_ABI_VERSION,
					   .obstacle = "found no PMU" };

	assert_fails(pmui_perfmon_check_info(&info), -ENODEV, "found no PMU");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(another_abi_has_its_own_error),
		cmocka_unit_test(a_module_with_no_pmu_is_of_no_use),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
