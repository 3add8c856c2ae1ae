// SPDX-License-Identifier: MIT
/* Machines: host */
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#include <linux/perf_event.h>

#include "event/event.h"
#include "event/model.h"
#include "support/failure.h"
#include "unit/fake_sysfs.h"

static struct pmui_event event;

static int resolve(void **state, const char *name)
{
	return pmui_event_resolve(&event, name, 0, *state);
}

/* This must run first. */
static void it_is_loaded_only_when_needed(void **state)
{
	assert_ok(resolve(state, "cycles"));
	assert_ok(resolve(state, "r00c0"));
	assert_ok(resolve(state, "mem-loads"));
	assert_ok(resolve(state, "L1-dcache-load-misses"));
	assert_null(pmui_model_notice(*state));
	assert_null(dlopen("libpfm.so.4", RTLD_NOW | RTLD_NOLOAD));

	assert_fails(resolve(state, "NO_SUCH_EVENT"), -ENOENT, "unknown event");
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

static void its_cache_names_mean_ours(void **state)
{
	assert_ok(resolve(state, "PERF_COUNT_HW_CACHE_DTLB:READ:MISS"));
	assert_int_equal(event.encodings[1].perf_type, FAKE_A72_TYPE);
	assert_int_equal(event.encodings[1].config[0], 0x05);
}

static void filters_that_would_be_ignored_are_refused(void **state)
{
	assert_fails(resolve(state, "PERF_COUNT_SW_PAGE_FAULTS:mg=1"), -EINVAL, "guests");
	assert_fails(resolve(state, "PERF_COUNT_SW_PAGE_FAULTS:mh"), -EINVAL, "guests");
	assert_fails(resolve(state, "PERF_COUNT_SW_PAGE_FAULTS:u=0"), -EINVAL, "neither");
	assert_ok(resolve(state, "PERF_COUNT_SW_PAGE_FAULTS:mg:mh"));
	assert_ok(resolve(state, "PERF_COUNT_SW_PAGE_FAULTS:u=0:k=1"));
	assert_int_equal(event.levels, PMU_LEVEL_KERNEL);
}

static void a_raw_number_in_its_spelling_suits_every_type(void **state)
{
	assert_ok(resolve(state, "r00c0:u=1"));
	assert_true(event.encodings[0].valid && event.encodings[1].valid);
}

static void the_program_may_load_it_later_and_shut_it_down(void **state)
{
	void (*terminate)(void) = dlsym(dlopen("libpfm.so.4", RTLD_NOW), "pfm_terminate");

	assert_ok(resolve(state, "PERF_COUNT_SW_PAGE_FAULTS"));
	terminate();
	assert_ok(resolve(state, "PERF_COUNT_SW_PAGE_FAULTS"));
}

static void need_x86_tables(void)
{
#ifndef __x86_64__
	skip_because("only libpfm4's x86 build has Intel's and AMD's tables");
#endif
}

static void a_box_without_a_driver_is_known_and_unsupported(void **state)
{
	need_x86_tables();
	if (!access(PMUI_SYSFS "/" PMUI_PMU_DIR "/uncore_ha", F_OK))
		skip_because("this machine has that box");
	assert_fails(resolve(state, "snbep_unc_ha::UNC_H_CLOCKTICKS"), -EOPNOTSUPP, "no driver");
	assert_non_null(event.info.source);
}

static void an_absent_models_names_never_resolve(void **state)
{
	need_x86_tables();
	assert_fails(resolve(state, "amd64_k7::RETIRED_INSTRUCTIONS"), -ENOENT,
		     "which this machine is not");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		fake_test(it_is_loaded_only_when_needed, fake_server),
		fake_test(its_names_for_generic_events_mean_ours, fake_big_little),
		fake_test(its_cache_names_mean_ours, fake_big_little),
		fake_test(filters_that_would_be_ignored_are_refused, fake_server),
		fake_test(a_raw_number_in_its_spelling_suits_every_type, fake_hybrid),
		fake_test(the_program_may_load_it_later_and_shut_it_down, fake_server),
		fake_test(a_box_without_a_driver_is_known_and_unsupported, fake_server),
		fake_test(an_absent_models_names_never_resolve, fake_server),
	};

	/* Lets libpfm4 encode for models other than this machine's. */
	setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
