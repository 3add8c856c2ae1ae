// SPDX-License-Identifier: MIT
/* Machines: host */
#include <dlfcn.h>
#include <stdlib.h>

#include <linux/perf_event.h>

#include "event/event.h"
#include "support/failure.h"
#include "unit/fake_sysfs.h"

static struct pmui_event event;

static int resolve(void **state, const char *name)
{
	return pmui_event_resolve(&event, name, 0, *state);
}

static void need_x86_tables(void)
{
#ifndef __x86_64__
	skip_because("only libpfm4's x86 build has Intel's tables");
#endif
}

/* This must run first. */
static void it_is_loaded_only_when_needed(void **state)
{
	assert_ok(resolve(state, "cycles"));
	assert_ok(resolve(state, "r00c0"));
	assert_ok(resolve(state, "mem-loads"));
	assert_null(dlopen("libpfm.so.4", RTLD_NOW | RTLD_NOLOAD));

	assert_ok(resolve(state, "L1-dcache-load-misses"));
	assert_int_equal(event.encodings[0].perf_type, PERF_TYPE_HW_CACHE);
	assert_int_equal(event.encodings[0].config[0], PERF_COUNT_HW_CACHE_RESULT_MISS << 16);
	assert_non_null(dlopen("libpfm.so.4", RTLD_NOW | RTLD_NOLOAD));
}

static void its_names_for_generic_events_mean_ours(void **state)
{
	assert_ok(resolve(state, "PERF_COUNT_HW_INSTRUCTIONS"));
	assert_int_equal(event.encodings[1].perf_type, FAKE_A72_TYPE);
	assert_int_equal(event.encodings[1].config[0], PMUI_PMUV3_INST_RETIRED);
	assert_ok(resolve(state, "perf::context-switches"));
	assert_true(event.traits & PMUI_TRAIT_KERNEL_ONLY);
}

static void unit_masks_and_modifiers_are_encoded(void **state)
{
	need_x86_tables();
	assert_ok(resolve(state, "icx::inst_retired:any_p"));
	assert_int_equal(event.encodings[0].config[0], 0xc0);
	assert_string_equal(event.info.source, "icx");
	assert_int_equal(event.levels, PMU_LEVEL_USER);
	assert_true(event.levels_are_default);

	assert_ok(resolve(state, "icx::INST_RETIRED:ANY_P:k:c=2"));
	assert_int_equal(event.encodings[0].config[0], 0x20000c0);
	assert_int_equal(event.levels, PMU_LEVEL_KERNEL);
	assert_fails(resolve(state, "icx::INST_RETIRED:ANY_P:c=999"), -EINVAL, "cannot encode");
	assert_fails(resolve(state, "icx::INST_RETIRED:NONSENSE"), -ENOENT, "unknown event");
}

static void a_p_core_event_stays_off_the_e_cores(void **state)
{
	need_x86_tables();
	assert_ok(resolve(state, "icx::INST_RETIRED:ANY_P"));
	assert_false(event.encodings[0].valid);
	assert_true(event.encodings[1].valid);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		fake_test(it_is_loaded_only_when_needed, fake_server),
		fake_test(its_names_for_generic_events_mean_ours, fake_big_little),
		fake_test(unit_masks_and_modifiers_are_encoded, fake_server),
		fake_test(a_p_core_event_stays_off_the_e_cores, fake_hybrid),
	};

	/* Lets libpfm4 encode for models other than this machine's. */
	setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
