// SPDX-License-Identifier: MIT
/*
 * The hardware source, as far as it goes without the hardware: sysfs is made up, and page faults
 * stand in for the samples.
 *
 * Machines: host
 */
#include <errno.h>
#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "record/mem/hardware_events.h"
#include "support/skip.h"

static char *devices;
static struct hardware_events events;

static int make_devices(void **state)
{
	devices = g_dir_make_tmp(NULL, NULL);
	return !devices;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return remove(path);
}

static int remove_devices(void **state)
{
	int err = nftw(devices, remove_one, 4, FTW_DEPTH | FTW_PHYS);

	g_free(devices);
	return err;
}

static void put(const char *name, const char *text)
{
	g_autofree char *path = g_build_filename(devices, name, NULL);
	g_autofree char *directory = g_path_get_dirname(path);

	g_mkdir_with_parents(directory, 0700);
	assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void a_machine_without_addresses_says_so(void **state)
{
	assert_non_null(hardware_events_find(&events, devices));
	put("cpu/type", "4\n");
	assert_non_null(hardware_events_find(&events, devices));
	put("cpu/caps/pmu_name", "ivybridge\n");
	assert_non_null(hardware_events_find(&events, devices));
	put("cpu/caps/pmu_name", "haswell\n");
	assert_null(hardware_events_find(&events, devices));
}

static void each_type_of_core_samples_loads_and_stores_alike(void **state)
{
	struct tap_sample sample = { .address = 0x1000 };

	put("cpu_core/type", "4\n");
	put("cpu_core/caps/pmu_name", "alderlake_hybrid\n");
	put("cpu_atom/type", "10\n");
	put("cpu_atom/caps/pmu_name", "alderlake_hybrid\n");
	assert_null(hardware_events_find(&events, devices));
	assert_int_equal(events.nr, 4);
	for (; sample.event < events.nr; sample.event++) {
		assert_int_equal(events.attrs[sample.event].type, sample.event < 2 ? 4 : 10);
		assert_int_equal(events.attrs[sample.event].sample_period,
				 events.attrs->sample_period);
		assert_int_equal(hardware_events_operation(&events, &sample),
				 sample.event % 2 ? PERF_MEM_OP_STORE : PERF_MEM_OP_LOAD);
	}
	assert_false(hardware_events_relax(&events));
}

static void ibs_keeps_only_accesses_to_the_program(void **state)
{
	struct tap_sample sample = { .address = 0x1000, .data_source = PERF_MEM_S(OP, STORE) };

	put("ibs_op/type", "11\n");
	assert_null(hardware_events_find(&events, devices));
	assert_int_equal(events.attrs->sample_period % 16, 0);
	assert_true(hardware_events_relax(&events));
	assert_false(events.attrs->exclude_kernel || events.attrs->config2);
	assert_false(hardware_events_relax(&events));

	assert_int_equal(hardware_events_operation(&events, &sample), PERF_MEM_OP_STORE);
	sample.address = UINT64_C(0xffff888000000000);
	assert_int_equal(hardware_events_operation(&events, &sample), 0);
	sample = (struct tap_sample){ .address = 0x1000, .data_source = PERF_MEM_S(OP, NA) };
	assert_int_equal(hardware_events_operation(&events, &sample), 0);
}

static void count_sample(const struct tap_sample *sample, void *data)
{
	assert_in_range(sample->event, 1, 2);
	assert_int_equal(sample->data_source & PERF_MEM_OP_NA, PERF_MEM_OP_NA);
	assert_int_equal(sample->page_size % getpagesize(), 0);
	((unsigned int *)data)[sample->event]++;
}

static void samples_name_their_event_and_foreign_events_are_skipped(void **state)
{
	const struct perf_event_attr faults = { .type = PERF_TYPE_SOFTWARE,
						.config = PERF_COUNT_SW_PAGE_FAULTS,
						.sample_period = 1,
						.exclude_kernel = 1 };
	struct perf_event_attr attrs[] = { faults, faults, faults };
	unsigned int counts[3] = { 0 };
	struct tap *tap;
	int err;

	attrs[0].type = INT32_MAX;
	err = tap_open(&tap, attrs, G_N_ELEMENTS(attrs), 0);
	if (err == -EACCES || err == -EPERM || err == -ENOSYS)
		skip_because("perf_event may not be used");
	assert_int_equal(err, 0);
	if (!fork()) {
		execlp("true", "true", NULL);
		_exit(1);
	}
	wait(NULL);
	assert_int_equal(tap_drain(tap, count_sample, counts), 0);
	tap_close(tap);
	assert_true(counts[1] > 0);
	assert_int_equal(counts[1], counts[2]);
	assert_int_equal(tap_open(&tap, attrs, 1, 0), -ENOENT);
}

#define sysfs_test(test) cmocka_unit_test_setup_teardown(test, make_devices, remove_devices)

int main(void)
{
	const struct CMUnitTest tests[] = {
		sysfs_test(a_machine_without_addresses_says_so),
		sysfs_test(each_type_of_core_samples_loads_and_stores_alike),
		sysfs_test(ibs_keeps_only_accesses_to_the_program),
		cmocka_unit_test(samples_name_their_event_and_foreign_events_are_skipped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
