// SPDX-License-Identifier: MIT
/* Machines: host */
#include <linux/perf_event.h>

#include "event/event.h"
#include "support/failure.h"
#include "unit/fake_sysfs.h"

static struct pmui_event event;

static int resolve(void **state, const char *name)
{
	return pmui_event_resolve(&event, name, 0, *state);
}

static void assert_encoding(size_t type, uint32_t perf_type, uint64_t config)
{
	assert_true(event.encodings[type].valid);
	assert_int_equal(event.encodings[type].perf_type, perf_type);
	assert_int_equal(event.encodings[type].config[0], config);
}

static void software_events_read_no_file(void **state)
{
	const struct pmui_topology *topology = *state;

	assert_ok(resolve(state, "FAULTS"));
	assert_encoding(0, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS);
	assert_string_equal(event.info.name, "FAULTS");
	assert_int_equal(pmui_cpus_count(&topology->online), 0);
}

static void assert_levels(void **state, const char *name, uint32_t fallback, uint32_t levels)
{
	assert_ok(pmui_event_resolve(&event, name, fallback, *state));
	assert_int_equal(event.info.levels, levels);
}

static void levels_follow_the_name_then_the_session(void **state)
{
	assert_levels(state, "cycles", 0, PMU_LEVEL_USER);
	assert_levels(state, "cycles", PMU_LEVEL_KERNEL, PMU_LEVEL_KERNEL);
	assert_levels(state, "cycles:u", PMU_LEVEL_KERNEL, PMU_LEVEL_USER);
	assert_levels(state, "page-faults", 0, PMUI_LEVELS_ALL);
	assert_levels(state, "task-clock:u", 0, PMUI_LEVELS_ALL);
	assert_levels(state, "cs", PMU_LEVEL_USER, PMUI_LEVELS_ALL);
	assert_fails(resolve(state, "cs:u"), -EOPNOTSUPP, "only in the kernel");
	assert_fails(resolve(state, "cycles:zz"), -EINVAL, "unknown modifier ':zz'");
}

static void generic_names_get_each_arm_types_number(void **state)
{
	assert_ok(resolve(state, "branches"));
	assert_encoding(0, FAKE_A53_TYPE, 0x0c);
	assert_encoding(1, FAKE_A72_TYPE, 0x21);
	assert_true(event.encodings[0].is_number);
	assert_int_equal(event.encodings[0].demand.counters, PMUI_GENERAL_COUNTERS);

	assert_ok(resolve(state, "cpu-cycles"));
	assert_int_equal(event.encodings[1].demand.counters,
			 PMUI_GENERAL_COUNTERS | PMUI_FIXED_COUNTER(0));
	assert_ok(resolve(state, "sw_incr"));
	assert_encoding(1, FAKE_A72_TYPE, 0);
	assert_fails(resolve(state, "cache-misses"), -EOPNOTSUPP, "lacks it");
}

static void generic_names_are_aimed_at_each_x86_type(void **state)
{
	assert_ok(resolve(state, "instructions"));
	assert_encoding(0, PERF_TYPE_HARDWARE,
			(uint64_t)FAKE_ATOM_TYPE << 32 | PERF_COUNT_HW_INSTRUCTIONS);
	assert_encoding(1, PERF_TYPE_HARDWARE,
			(uint64_t)PERF_TYPE_RAW << 32 | PERF_COUNT_HW_INSTRUCTIONS);
	assert_false(event.encodings[0].is_number);
}

static void cache_names_take_perfs_spellings(void **state)
{
	static const char *const names[] = { "dTLB-load-misses", "D-TLB-read-miss",
					     "data-tlb-misses", "dtlb-miss-loads:u" };

	for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
		assert_ok(resolve(state, names[i]));
		assert_encoding(0, PERF_TYPE_HW_CACHE, 0x10003);
	}
	assert_ok(resolve(state, "L1-dcache-speculative-load"));
	assert_encoding(0, PERF_TYPE_HW_CACHE, 0x200);
	assert_fails(resolve(state, "LLC-loads:z"), -EINVAL, "unknown modifier ':z'");
	assert_fails(resolve(state, "iTLB-stores"), -ENOENT, "unknown event");
	assert_fails(resolve(state, "LLC-loads-stores"), -ENOENT, "unknown event");
	assert_fails(resolve(state, "LLC-"), -ENOENT, "unknown event");
	assert_fails(resolve(state, "LLC-load-mises"), -ENOENT, "did you mean 'LLC-load-misses'");
}

static void cache_names_get_arms_common_numbers(void **state)
{
	assert_ok(resolve(state, "dTLB-load-misses"));
	assert_false(event.encodings[0].valid);
	assert_encoding(1, FAKE_A72_TYPE, 0x05);
	assert_true(event.encodings[1].is_number);
	assert_fails(resolve(state, "LLC-loads"), -EOPNOTSUPP, "lacks it");

	assert_ok(resolve(state, "L1-dcache-stores"));
	assert_encoding(1, PERF_TYPE_HW_CACHE, (uint64_t)FAKE_A72_TYPE << 32 | 0x100);
}

static void a_type_that_lacks_an_event_has_no_encoding(void **state)
{
	static const char *const names[] = { "INST_SPEC", "r1b", "ARMV8_cortex_a72/event=0x1B/" };

	for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
		assert_ok(resolve(state, names[i]));
		assert_false(event.encodings[0].valid);
		assert_encoding(1, FAKE_A72_TYPE, 0x1b);
	}
}

static void raw_numbers_are_never_truncated(void **state)
{
	assert_ok(resolve(state, "r00c0"));
	assert_encoding(0, FAKE_A53_TYPE, 0xc0);
	assert_fails(resolve(state, "r10008"), -EOPNOTSUPP, "lacks it");
	assert_fails(resolve(state, "r10000000000000008"), -EINVAL, "64 bits");
}

static void terms_follow_the_format_files(void **state)
{
	assert_ok(resolve(state, "cpu/event=0x1c2, umask=16,inv/"));
	assert_encoding(0, PERF_TYPE_RAW, 0x1008010c2);
	assert_ok(resolve(state, "mem-loads"));
	assert_encoding(0, PERF_TYPE_RAW, 0x1cd);
	assert_int_equal(event.encodings[0].config[1], 3);
	assert_false(event.encodings[0].is_number);
	assert_ok(resolve(state, "cpu/mem-loads,ldlat=4/"));
	assert_int_equal(event.encodings[0].config[1], 4);
}

static void bad_terms_say_why(void **state)
{
	assert_fails(resolve(state, "cpu/umask=0x100/"), -EINVAL, "has 8 bits");
	assert_fails(resolve(state, "cpu/umask=-1/"), -EINVAL, "needs a number");
	assert_fails(resolve(state, "cpu/colour=1/"), -ENOENT, "no event or term 'colour'");
	assert_fails(resolve(state, "cpu//"), -EINVAL, "malformed");
	assert_fails(resolve(state, "cpu/event=1/x"), -EINVAL, "malformed");
	assert_fails(resolve(state, "gpu/event=1/"), -ENOENT, "unknown PMU 'gpu'");
	assert_fails(resolve(state, "uncore_imc/event=1/"), -ENOENT, "no event or term 'event'");
}

static void misspelt_names_get_the_nearest(void **state)
{
	assert_fails(resolve(state, "instrutcions:u"), -ENOENT, "did you mean 'instructions'");
	assert_fails(resolve(state, "page_faults"), -ENOENT, "did you mean 'page-faults'");
	assert_fails(resolve(state, "inst_spek"), -ENOENT, "did you mean 'inst_spec'");
	assert_fails(resolve(state, "zzzzzzzz"), -ENOENT, "unknown event 'zzzzzzzz'");
	assert_null(strstr(pmu_error_message(), "did you mean"));
	assert_fails(resolve(state, ":u"), -ENOENT, "unknown event");
}

static void without_a_pmu_an_event_is_still_described(void **state)
{
	assert_fails(resolve(state, "cycles:k"), -EOPNOTSUPP, "no PMU");
	assert_string_equal(event.info.source, "generic");
	assert_int_equal(event.info.levels, PMU_LEVEL_KERNEL);
}

static int count_inst_retired(const char *name, void *data)
{
	*(int *)data += !strcasecmp(name, "inst_retired");
	return 0;
}

static void a_shared_name_is_walked_once(void **state)
{
	int seen = 0;
	const struct pmui_name_visitor visitor = { .visit = count_inst_retired, .data = &seen };

	assert_ok(pmui_topology_load(*state));
	assert_ok(pmui_event_walk_names(*state, &visitor));
	assert_int_equal(seen, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		fake_test(software_events_read_no_file, fake_server),
		fake_test(levels_follow_the_name_then_the_session, fake_server),
		fake_test(generic_names_get_each_arm_types_number, fake_big_little),
		fake_test(generic_names_are_aimed_at_each_x86_type, fake_hybrid),
		fake_test(cache_names_take_perfs_spellings, fake_server),
		fake_test(cache_names_get_arms_common_numbers, fake_big_little),
		fake_test(a_type_that_lacks_an_event_has_no_encoding, fake_big_little),
		fake_test(raw_numbers_are_never_truncated, fake_big_little),
		fake_test(terms_follow_the_format_files, fake_server),
		fake_test(bad_terms_say_why, fake_server),
		fake_test(misspelt_names_get_the_nearest, fake_big_little),
		fake_test(without_a_pmu_an_event_is_still_described, fake_no_pmu),
		fake_test(a_shared_name_is_walked_once, fake_big_little),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
