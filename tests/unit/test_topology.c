// SPDX-License-Identifier: MIT
/* Machines: host */
#include <limits.h>
#include <stdio.h>

#include "support/failure.h"
#include "unit/fake_sysfs.h"

static void a_server_has_one_type_and_holes(void **state)
{
	struct pmui_topology *topology = *state;
	struct pmui_cpus cpus;

	assert_ok(pmui_topology_load(topology));
	assert_int_equal(topology->nr_types, 1);
	assert_string_equal(topology->types[0].name, "cpu");
	assert_false(topology->types[0].is_pmuv3);
	assert_int_equal(pmui_cpus_count(&topology->types[0].cpus), 218);
	assert_ok(pmui_topology_select(topology, NULL, &cpus));
	assert_int_equal(pmui_cpus_count(&cpus), 218);
}

static void offline_and_absent_cpus_differ(void **state)
{
	struct pmui_cpus cpus;

	assert_ok(pmui_topology_load(*state));
	assert_fails(pmui_topology_select(*state, "0-3", &cpus), -ENXIO,
		     "CPU 1 is offline; the online CPUs are 0,3-7,300-511");
	assert_fails(pmui_topology_select(*state, "600", &cpus), -ENXIO, "CPU 600 does not exist");
	assert_fails(pmui_topology_select(*state, " ", &cpus), -EINVAL, "empty");
}

static void core_types_keep_their_online_cpus(void **state)
{
	struct pmui_topology *topology = *state;

	assert_ok(pmui_topology_load(topology));
	assert_ok(pmui_topology_load(topology));
	assert_int_equal(topology->nr_types, 2);
	assert_string_equal(topology->types[1].name, "armv8_cortex_a72");
	assert_true(topology->types[1].is_pmuv3);
	assert_int_equal(topology->types[1].perf_type, FAKE_A72_TYPE);
	assert_int_equal(pmui_cpus_count(&topology->types[1].cpus), 2);
}

static void other_pmus_are_not_core_types(void **state)
{
	assert_ok(pmui_topology_load(*state));
	assert_fails(pmui_topology_require_pmu(*state), -EOPNOTSUPP, "no PMU");
}

static void a_missing_sysfs_is_named(void **state)
{
	struct pmui_topology topology;

	pmui_topology_init(&topology, "no-such-directory");
	assert_fails(pmui_topology_load(&topology), -EIO, "is sysfs mounted?");
}

static void a_failed_load_leaves_nothing_behind(void **state)
{
	struct pmui_topology *topology = *state;
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/" PMUI_PMU_DIR "/cpu_core/type", topology->sysfs);
	assert_int_equal(remove(path), 0);
	for (int i = 0; i < 2; i++)
		assert_fails(pmui_topology_load(topology), -EIO, "cpu_core/type");
	assert_int_equal(topology->nr_types, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		fake_test(a_server_has_one_type_and_holes, fake_server),
		fake_test(offline_and_absent_cpus_differ, fake_server),
		fake_test(core_types_keep_their_online_cpus, fake_big_little),
		fake_test(other_pmus_are_not_core_types, fake_no_pmu),
		fake_test(a_failed_load_leaves_nothing_behind, fake_hybrid),
		cmocka_unit_test(a_missing_sysfs_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
