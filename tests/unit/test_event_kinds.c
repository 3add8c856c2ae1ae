// SPDX-License-Identifier: MIT
/*
 * Tracepoints, breakpoints, the PMUs outside the cores, and perf's modifiers.
 *
 * Machines: host
 */
#include <dlfcn.h>

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

#include "event/list.h"
#include "event/source.h"
#include "support/failure.h"
#include "unit/fake_sysfs.h"

static struct pmui_event event;

static int resolve(void **state, const char *name)
{
	return pmui_event_resolve(&event, name, 0, *state);
}

/* This must run first. */
static void tracepoints_need_no_libpfm4(void **state)
{
	assert_fails(resolve(state, "sched:sched_switch"), -EOPNOTSUPP, "mount -t tracefs");
	fake_add_tracefs();
	assert_ok(pmui_event_resolve(&event, "Sched:SCHED_switch", PMU_LEVEL_USER, *state));
	assert_int_equal(event.encodings[0].perf_type, PERF_TYPE_TRACEPOINT);
	assert_int_equal(event.encodings[0].config[0], 316);
	assert_int_equal(event.levels, PMUI_LEVELS_ALL);
	assert_fails(resolve(state, "sched:switch"), -ENOENT, "did you mean 'sched:sched_switch'");
	assert_fails(resolve(state, "ftrace:function"), -EOPNOTSUPP, "not a tracepoint");
	assert_null(dlopen("libpfm.so.4", RTLD_NOW | RTLD_NOLOAD));
	assert_ok(resolve(state, "PERF_COUNT_HW_CACHE_BPU:MISS"));
}

static void breakpoints_have_an_address_a_length_and_an_access(void **state)
{
	assert_ok(resolve(state, "mem:0x1002/2:w"));
	assert_int_equal(event.encodings[0].config[1], 0x1002);
	assert_int_equal(event.encodings[0].config[2], 2);
	assert_int_equal(event.encodings[0].bp_type, HW_BREAKPOINT_W);
	assert_int_equal(event.levels, PMU_LEVEL_USER);
	assert_ok(resolve(state, "mem:4096:uk"));
	assert_int_equal(event.encodings[0].bp_type, HW_BREAKPOINT_RW);
	assert_int_equal(event.levels, PMUI_LEVELS_ALL);
	assert_ok(resolve(state, "mem:0xffffffff81000000:x"));
	assert_int_equal(event.levels, PMUI_LEVELS_ALL);
}

static void bad_breakpoints_say_why(void **state)
{
	assert_fails(resolve(state, "mem:main:x"), -EINVAL, "address must be a number");
	assert_fails(resolve(state, "mem:0000404020"), -EINVAL, "as in mem:0x");
	assert_fails(resolve(state, "mem:0x1000/"), -EINVAL, "length must be a number");
	assert_fails(resolve(state, "mem:0x1000/3"), -EINVAL, "1, 2, 4 or 8, not 3");
	assert_fails(resolve(state, "mem:0x1004/8"), -EINVAL, "multiple of its length");
	assert_fails(resolve(state, "mem:0x1000:wx"), -EINVAL, "r, w, rw or x");
	assert_fails(resolve(state, "mem:0x1000/2:x"), -EINVAL, "no length to choose");
}

static void a_length_opens_no_terms(void **state)
{
	struct pmui_list list;

	assert_ok(pmui_list_split(&list, "mem:8/8,mem:8/4:w/name=a,period=1/,msr/tsc/,mem:8/2"));
	assert_int_equal(list.nr, 4);
	assert_string_equal(list.items[1].name, "mem:8/4:w/name=a,period=1/");
	pmui_list_release(&list);
}

static void energy_has_its_cpus_scale_and_unit(void **state)
{
	static const char *const names[] = { "power/energy-pkg/", "ENERGY-PKG" };

	fake_add_devices();
	for (size_t i = 0; i < 2; i++) {
		assert_ok(pmui_event_resolve(&event, names[i], PMU_LEVEL_USER, *state));
		assert_true(event.info.scale * 0x1p32 == 1);
		assert_string_equal(event.info.unit, "Joules");
		assert_int_equal(event.encodings[0].config[0], 2);
		assert_int_equal(event.levels, PMUI_LEVELS_ALL);
		assert_true(pmui_event_is_shared(&event));
		assert_int_equal(pmui_cpus_count(&event.devices->cpus), 2);
		assert_true(pmui_event_is_read_on(&event, 300));
	}
	assert_fails(resolve(state, "power/energy-pkg/k"), -EOPNOTSUPP, "drop the ':k'");
	assert_fails(resolve(state, "power/energy-pgk/"), -ENOENT, "did you mean 'energy-pkg'");
	assert_fails(resolve(state, "powr/energy-pkg/"), -ENOENT, "did you mean 'power'");
	assert_fails(resolve(state, "energy_pkg"), -ENOENT, "did you mean 'energy-pkg'");
}

static void a_family_is_the_sum_of_its_pmus(void **state)
{
	fake_add_devices();
	assert_ok(resolve(state, "cha/clockticks/"));
	assert_string_equal(event.info.source, "uncore_cha");
	assert_int_equal(event.nr_devices, 2);
	assert_int_equal(event.devices[1].perf_type, 32);
	assert_ok(resolve(state, "uncore_cha_10/config=7,config1=8,config2=9/"));
	assert_int_equal(event.nr_devices, 1);
	assert_int_equal(event.devices[0].perf_type, 32);
	assert_int_equal(event.encodings[0].config[2], 9);
	assert_fails(resolve(state, "clockticks"), -EINVAL,
		     "as in power/clockticks/ or uncore_cha/");
}

static void libpfm4s_types_find_their_pmus(void **state)
{
	const uint64_t config[PMUI_NR_CONFIGS] = { 2 };

	fake_add_devices();
	assert_ok(pmui_topology_load(*state));
	assert_ok(pmui_device_resolve_config(&event, 31, config, true, *state));
	assert_int_equal(event.nr_devices, 2);
	assert_ok(pmui_device_resolve_config(&event, 31, config, false, *state));
	assert_int_equal(event.nr_devices, 1);
	assert_ok(pmui_device_resolve_config(&event, 30, config, true, *state));
	assert_string_equal(event.info.unit, "Joules");
	assert_fails(pmui_device_resolve_config(&event, 99, config, true, *state), -EOPNOTSUPP,
		     "no driver");
}

static void open_parameters_must_be_given(void **state)
{
	fake_add_devices();
	assert_fails(resolve(state, "by-core"), -EINVAL, "write power/by-core,core=N/");
	assert_ok(resolve(state, "power/core=3,by-core/"));
	assert_int_equal(event.encodings[0].config[0], 0x305);
}

static void core_events_have_units_too(void **state)
{
	fake_add_devices();
	assert_ok(resolve(state, "cpu/lines/"));
	assert_true(event.info.scale == 64);
	assert_ok(resolve(state, "lines"));
	assert_string_equal(event.info.unit, "Bytes");
}

static void modifiers_are_honoured_or_refused(void **state)
{
	assert_ok(resolve(state, "cycles:kppp"));
	assert_int_equal(event.levels, PMU_LEVEL_KERNEL);
	assert_ok(resolve(state, "cpu/event=0xc0/ukhGH"));
	assert_int_equal(event.levels, PMUI_LEVELS_ALL);
	assert_fails(resolve(state, "cycles:G"), -EINVAL, "modifier 'G'");
	assert_fails(resolve(state, "r00c0:uh"), -EINVAL, "modifier 'h'");
	assert_fails(resolve(state, "faults:I"), -EINVAL, "modifier 'I'");
	assert_fails(resolve(state, "cycles:D"), -EINVAL, "modifier 'D'");
	assert_fails(resolve(state, "duration_time"), -EOPNOTSUPP, "elapsed_ns");
}

static void any_event_can_be_renamed(void **state)
{
	assert_ok(resolve(state, "CPU/event=0xc0,name=MyCount,umask=1/k"));
	assert_string_equal(event.info.name, "MyCount");
	assert_int_equal(event.encodings[0].config[0], 0x1c0);
	assert_ok(resolve(state, "faults/name='A:b',period=10/"));
	assert_string_equal(event.info.name, "A:b");
	assert_fails(resolve(state, "cpu/event=1,name=/"), -EINVAL, "is empty");
}

static void a_generic_event_can_be_kept_to_one_core_type(void **state)
{
	assert_ok(resolve(state, "cpu_core/cycles/"));
	assert_false(event.encodings[0].valid);
	assert_true(event.encodings[1].valid);
}

static void a_number_is_no_index_of_generic_events(void **state)
{
	fake_renumber_cpu("0");
	assert_fails(resolve(state, "cpu/mem-loads/"), -EINVAL, "no generic event 0x1cd");
}

static void a_number_is_no_index_of_cache_events(void **state)
{
	fake_renumber_cpu("3");
	assert_fails(resolve(state, "cpu/mem-loads/"), -EINVAL, "no generic event 0x1cd");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		fake_test(tracepoints_need_no_libpfm4, fake_server),
		fake_test(breakpoints_have_an_address_a_length_and_an_access, fake_no_pmu),
		fake_test(bad_breakpoints_say_why, fake_no_pmu),
		cmocka_unit_test(a_length_opens_no_terms),
		fake_test(energy_has_its_cpus_scale_and_unit, fake_server),
		fake_test(a_family_is_the_sum_of_its_pmus, fake_server),
		fake_test(libpfm4s_types_find_their_pmus, fake_server),
		fake_test(open_parameters_must_be_given, fake_server),
		fake_test(core_events_have_units_too, fake_server),
		fake_test(modifiers_are_honoured_or_refused, fake_server),
		fake_test(any_event_can_be_renamed, fake_server),
		fake_test(a_generic_event_can_be_kept_to_one_core_type, fake_hybrid),
		fake_test(a_number_is_no_index_of_generic_events, fake_server),
		fake_test(a_number_is_no_index_of_cache_events, fake_server),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
