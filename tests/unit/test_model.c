// SPDX-License-Identifier: MIT
/* Machines: host */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <linux/perf_event.h>

#include "base/array.h"
#include "event/event.h"
#include "event/model.h"
#include "support/failure.h"
#include "unit/fake_sysfs.h"

#define ANY	 PMUI_GENERAL_COUNTERS
#define FIXED(n) PMUI_FIXED_COUNTER(n)
#define ATOM	 0
#define CORE	 1

static struct pmui_topology pretended, *machine;
static struct pmui_event event;

static void pretend(const char *model)
{
	machine = &pretended;
	pmui_topology_init(machine, "/nonexistent");
	assert_ok(pmui_model_pretend(machine, model));
}

static void need_x86_tables(void)
{
#ifndef __x86_64__
	skip_because("only libpfm4's x86 build has Intel's and AMD's tables");
#endif
}

static int resolve(const char *name)
{
	return pmui_event_resolve(&event, name, 0, machine);
}

static struct pmui_demand demand_on(size_t type, const char *name)
{
	assert_ok(resolve(name));
	return event.encodings[type].demand;
}

#define demand(name)			demand_on(0, name)
#define assert_counters(name, expected) assert_int_equal(demand(name).counters, expected)

static void every_spelling_of_an_event_has_one_demand(void **state)
{
	static const char *const names[] = { "MEM_LOAD_RETIRED:L1_HIT", "mem_load_retired.l1_hit",
					     "icx::MEM_LOAD_RETIRED:L1_HIT", "r01d1",
					     "cpu/event=0xd1,umask=1/" };

	need_x86_tables();
	pretend("ICX");
	assert_int_equal(machine->types[0].implemented, 0xf000000ff);
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		assert_counters(names[i], 0xf);
		assert_int_equal(event.encodings[0].config[0], 0x01d1);
	}
	assert_counters("INST_RETIRED:ANY", FIXED(0));
	assert_counters("INST_RETIRED:ANY_P", ANY | FIXED(0));
	assert_int_equal(demand("OCR:DEMAND_DATA_RD_L3_HIT").extra_value, 0x3f803c0001);
	assert_counters("PERF_COUNT_HW_CPU_CYCLES", ANY | FIXED(1));
}

static void fixed_counters_take_only_plain_events(void **state)
{
	pretend("icx");
	assert_counters("instructions", ANY | FIXED(0));
	assert_counters("cycles", ANY | FIXED(1));
	assert_counters("ref-cycles", FIXED(2));
	assert_counters("slots", FIXED(3));
	assert_counters("branches", ANY);
	assert_counters("r53003c", ANY | FIXED(1));
	assert_counters("cpu/event=0xc0,cmask=1/", ANY);
	assert_counters("cpu/event=0x3c,inv/", ANY);
	assert_counters("cpu/event=0x3c,edge/", ANY);
	assert_counters("cpu/event=0x3c,in_tx,in_tx_cp/", 0x4);
	assert_fails(resolve("cpu/event=0,umask=3,cmask=1/"), -EOPNOTSUPP, "take no cmask");
	assert_fails(resolve("r8000"), -EOPNOTSUPP, "share of the slots counter");
	assert_fails(resolve("r0500"), -EOPNOTSUPP, "model icx lacks it");

	pretend("spr");
	assert_counters("ref-cycles", ANY | FIXED(2));
}

static void a_number_that_the_driver_does_not_know_is_replaced(void **state)
{
	pretend("skl");
	assert_counters("r0100", FIXED(0));
	assert_int_equal(event.encodings[0].config[0], 0xc0);
	assert_counters("r0200", FIXED(1));
	assert_int_equal(event.encodings[0].config[0], 0x3c);
	assert_fails(resolve("slots"), -EOPNOTSUPP, "lacks it");
}

static void a_unit_mask_overrides_its_code(void **state)
{
	pretend("icx");
	assert_counters("r04a3", ANY);
	assert_counters("r08a3", 0xf);
	pretend("spr");
	assert_counters("r04a4", 0x1);
	assert_counters("r01a4", ANY);
	assert_counters("r01cd", 0xfe);
	pretend("skl");
	assert_counters("r01c0", 0x2);
}

static void extra_registers_hold_config1(void **state)
{
	struct pmui_demand offcore, latency, frontend;

	pretend("icx");
	offcore = demand("cpu/event=0xb7,umask=1,offcore_rsp=0x10001/");
	latency = demand("cpu/event=0xcd,umask=1,ldlat=4/");
	frontend = demand("cpu/event=0xc6,umask=1,frontend=0x11/");
	assert_int_equal(__builtin_popcount(offcore.extra_regs), 2);
	assert_int_equal(offcore.extra_value, 0x10001);
	assert_int_equal(latency.extra_value, 4);
	assert_int_equal(__builtin_popcount(offcore.extra_regs | latency.extra_regs |
					    frontend.extra_regs),
			 4);
	assert_int_equal(demand("r01bb").extra_regs, offcore.extra_regs);
	assert_int_equal(demand("r01d1").extra_regs, 0);

	/* Only the first can count outstanding requests. */
	pretend("glm");
	assert_int_equal(demand("cpu/event=0xb7,umask=1,offcore_rsp=0x4000000001/").extra_regs, 1);
}

static void cache_names_demand_what_the_driver_makes_of_them(void **state)
{
	struct pmui_demand loads;

	pretend("icx");
	assert_counters("L1-dcache-loads", 0xf);
	assert_counters("branch-loads", ANY);
	loads = demand("LLC-loads");
	assert_int_equal(__builtin_popcount(loads.extra_regs), 2);
	assert_int_not_equal(demand("LLC-load-misses").extra_value, loads.extra_value);
	pretend("srf");
	assert_int_equal(demand("LLC-loads").extra_regs, loads.extra_regs);
	pretend("zen3");
	assert_fails(resolve("LLC-loads"), -EOPNOTSUPP, "model zen3 lacks it");
}

static void zen_counts_flops_on_a_pair(void **state)
{
	static const char *const models[] = { "zen1", "zen2", "amd64_fam19h_zen3", "zen4", "zen5" };

	for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
		pretend(models[i]);
		assert_int_equal(machine->types[0].implemented, 0x3f);
		assert_true(demand("rff03").pair);
		assert_int_equal(demand("rff03").counters & 0x3f, 0x15);
		assert_false(demand("cpu/event=0x103/").pair);
		assert_counters("cycles", ANY);
	}
}

static void assert_alder_lake(void)
{
	assert_int_equal(demand_on(ATOM, "r01d1").counters, ANY);
	assert_int_equal(demand_on(CORE, "r01d1").counters, 0xf);
	assert_int_equal(demand_on(ATOM, "r012a").extra_regs, 0);
	assert_int_not_equal(demand_on(CORE, "r012a").extra_regs, 0);
	assert_int_equal(demand_on(CORE, "r0400").counters, FIXED(3));
	assert_false(event.encodings[ATOM].valid);
	assert_int_equal(machine->types[ATOM].implemented, 0x70000003f);
	assert_int_equal(machine->types[CORE].implemented, 0xf000000ff);
	assert_null(pmui_model_notice(machine));
}

static void a_hybrids_types_differ(void **state)
{
	machine = *state;
	assert_alder_lake();
	pretend("adl");
	assert_alder_lake();
	assert_int_equal(demand_on(CORE, "cpu_atom/event=0xc0/").counters, 0);
	assert_fails(resolve("cpu/event=0xc0/"), -ENOENT, "has cpu_atom and cpu_core");
}

static void skylake_without_smt_has_eight_counters(void **state)
{
	machine = *state;
	machine->cpu.model = 0x55;
	assert_counters("r010e", ANY);
	assert_counters("r01d1", 0xf);
	assert_int_equal(machine->types[0].implemented, 0x7000000ff);
	pretend("skx");
	assert_int_equal(machine->types[0].implemented, 0x70000000f);
}

static void only_an_unknown_cpu_gets_the_notice(void **state)
{
	machine = *state;
	machine->cpu.model = 0xfe;
	assert_counters("instructions", ANY | FIXED(0));
	assert_counters("r01d1", ANY);
	assert_counters("mem-loads", ANY);
	assert_int_equal(machine->types[0].implemented, 0);
	assert_contains(pmui_model_notice(machine), "not known");

	machine->cpu.model = 0x3f; /* Haswell, which libpfm4 knows */
	assert_null(pmui_model_notice(machine));
	machine->cpu = (struct pmui_cpu_id){ .vendor = PMUI_VENDOR_AMD, .family = 0x19 };
	assert_null(pmui_model_notice(machine));
	machine->cpu.family = 0x1f;
	assert_non_null(pmui_model_notice(machine));
}

static void any_pmuv3_is_known(void **state)
{
	machine = *state;
	assert_counters("cycles", ANY | FIXED(0));
	assert_int_equal(machine->types[0].implemented, 0);
	assert_null(pmui_model_notice(machine));

	pretend("pmuv3");
	assert_int_equal(machine->types[0].implemented, 0x3f | FIXED(0));
	assert_counters("cpu_cycles", ANY | FIXED(0));
	assert_counters("LLC-load-misses", ANY);
	assert_int_equal(event.encodings[0].config[0], 0x37);
	assert_ok(resolve("task-clock"));
}

static void a_model_is_named_exactly(void **state)
{
	pmui_topology_init(&pretended, "/nonexistent");
	assert_fails(pmui_model_pretend(&pretended, "sk"), -ENOENT, "model 'sk'; give skl, skx");
	assert_fails(pmui_model_pretend(&pretended, ""), -ENOENT, "pmuv3, or another");
	assert_fails(pmui_model_pretend(&pretended, "perf"), -ENOENT, "unknown CPU model");
	assert_fails(pmui_model_pretend(&pretended, "skx_unc_imc0"), -ENOENT, "unknown CPU model");
}

static void a_model_has_its_own_names_only(void **state)
{
	need_x86_tables();
	pretend("skl");
	assert_counters("INST_RETIRED:PREC_DIST", 0x2);
	assert_fails(resolve("icx::INST_RETIRED:ANY_P"), -ENOENT, "unknown event");
	assert_fails(resolve("INST_RETIRED:PREC_DIS"), -ENOENT, "'INST_RETIRED:PREC_DIST'");
	pretend("zen3");
	assert_true(demand("zen3::RETIRED_SSE_AVX_FLOPS:ANY").pair);
	pretend("HSW");
	assert_int_equal(machine->types[0].implemented, 0x7000000ff);
	assert_counters("INST_RETIRED:ANY_P", ANY | FIXED(0));
	assert_null(getenv("LIBPFM_ENCODE_INACTIVE"));
}

static void libpfms_modifiers_are_encoded(void **state)
{
	need_x86_tables();
	pretend("icx");
	assert_ok(resolve("inst_retired:any_p"));
	assert_string_equal(event.info.source, "icx");
	assert_true(event.levels_are_default);
	assert_counters("INST_RETIRED:ANY_P:k:c=2", ANY);
	assert_int_equal(event.encodings[0].config[0], 0x20000c0);
	assert_int_equal(event.levels, PMU_LEVEL_KERNEL);
	assert_fails(resolve("INST_RETIRED:ANY_P:c=999"), -EINVAL, "cannot encode");
}

static void libpfms_wrong_numbers_are_corrected(void **state)
{
	need_x86_tables();
	pretend("spr");
	assert_counters("TOPDOWN:SLOTS", FIXED(3));
	assert_counters("topdown.bad_spec_slots", 0x1);
	assert_int_equal(event.encodings[0].config[0], 0x04a4);
	assert_counters("TOPDOWN:BACKEND_BOUND_SLOTS:c=1", ANY);
	assert_int_equal(event.encodings[0].config[0], 0x10002a4);
	assert_ok(resolve("INST_RETIRED:ANY"));
	assert_int_equal(event.encodings[0].config[0], 0xc0);
	assert_int_equal(demand("UOPS_RETIRED:MS").extra_value, 8);
	assert_int_equal(event.encodings[0].config[0], 0x04c2);
	assert_int_equal(demand("INT_MISC:UNKNOWN_BRANCH_CYCLES").extra_value, 7);
	assert_int_equal(event.encodings[0].config[0], 0x40ad);

	pretend("ivb");
	assert_ok(resolve("MOVE_ELIMINATION:INT_ELIMINATED"));
	assert_int_equal(event.encodings[0].config[0], 0x0158);
	assert_ok(resolve("MOVE_ELIMINATION:0x4"));
	assert_int_equal(event.encodings[0].config[0], 0x0458);
}

static void no_part_of_a_name_is_dropped(void **state)
{
	need_x86_tables();
	pretend("hsw");
	assert_ok(resolve("L2_LINES_IN:S:pp"));
	assert_int_equal(event.encodings[0].config[0], 0x02f1);

	pretend("zen3");
	assert_fails(resolve("RETIRED_INSTRUCTIONS:G"), -EINVAL, "guests");
	assert_fails(resolve("RETIRED_INSTRUCTIONS:u=1:h=1"), -EINVAL, "hypervisor");
	assert_ok(resolve("RETIRED_INSTRUCTIONS:g=0:h:k"));
	assert_int_equal(event.levels, PMU_LEVEL_KERNEL);
}

static void too_many_unit_masks_never_reach_libpfm(void **state)
{
	need_x86_tables();
	pretend("slm");
	assert_ok(resolve("OFFCORE_RESPONSE_0:ANY_REQUEST"));
	assert_fails(resolve("OFFCORE_RESPONSE_0:ANY_REQUEST:ANY_REQUEST:ANY_REQUEST:ANY_REQUEST:"
			     "ANY_REQUEST:ANY_REQUEST"),
		     -ENOENT, "unknown event");
}

static void *resolve_with_modifiers(void *err)
{
	*(int *)err = resolve("INST_RETIRED:ANY_P:c=2:i=t") ?: resolve("OCR:0x10001:u");
	return NULL;
}

static void any_thread_can_use_the_private_libpfm(void **state)
{
	pthread_t thread;
	int err = 1;

	need_x86_tables();
	pretend("icx");
	assert_ok(resolve("INST_RETIRED:ANY_P"));
	assert_int_equal(pthread_create(&thread, NULL, resolve_with_modifiers, &err), 0);
	assert_int_equal(pthread_join(thread, NULL), 0);
	assert_int_equal(err, 0);
}

/* main() has libpfm4 take this machine for an Ice Lake. */
struct search {
	const char *name;
	int times;
};

static int count_name(const char *name, void *data)
{
	struct search *search = data;

	search->times += !strcmp(name, search->name);
	return 0;
}

static int times_listed(const char *name)
{
	struct search search = { name, 0 };
	const struct pmui_name_visitor visitor = { .visit = count_name, .data = &search };

	assert_ok(pmui_topology_load(machine));
	assert_ok(pmui_event_walk_names(machine, &visitor));
	return search.times;
}

static void a_live_machines_names_are_listed(void **state)
{
	need_x86_tables();
	machine = *state;
	assert_int_equal(times_listed("MEM_LOAD_RETIRED:L1_HIT"), 1);
}

static void a_cpu_that_libpfm_mistakes_gets_its_own_table(void **state)
{
	need_x86_tables();
	machine = *state;
	machine->cpu = (struct pmui_cpu_id){ PMUI_VENDOR_AMD, 0x19, 0x61, .nr_general = 0 };
	assert_ok(resolve("RETIRED_UCODE_OPS"));
	assert_int_equal(event.encodings[0].config[0], 0x1000000c2);
	assert_int_equal(times_listed("RETIRED_UCODE_OPS"), 1);
	assert_int_equal(times_listed("MEM_LOAD_RETIRED:L1_HIT"), 0);
	assert_fails(resolve("MEM_LOAD_RETIRED:L1_HIT"), -ENOENT, "which this machine is not");
}

/* libpfm4 4.13 has no hybrid's tables, so two others stand in. */
static void each_type_of_a_live_hybrid_has_its_own_table(void **state)
{
	need_x86_tables();
	machine = *state;
	assert_ok(pmui_topology_load(machine));
	machine->types[ATOM].libpfm_name = "tmt";
	machine->types[CORE].libpfm_name = "spr";
	assert_ok(resolve("OCR:DEMAND_DATA_RD_ANY_RESPONSE"));
	assert_int_equal(event.encodings[ATOM].config[0], 0x01b7);
	assert_int_equal(event.encodings[CORE].config[0], 0x012a);
	assert_int_equal(times_listed("OCR:DEMAND_DATA_RD_ANY_RESPONSE"), 1);
	assert_ok(resolve("tmt::OCR:DEMAND_DATA_RD_ANY_RESPONSE"));
	assert_true(event.encodings[ATOM].valid && !event.encodings[CORE].valid);
}

static void a_live_machine_has_its_own_names_only(void **state)
{
	need_x86_tables();
	machine = *state;
	assert_int_equal(demand_on(CORE, "MEM_LOAD_RETIRED:L1_HIT").counters, 0xf);
	assert_false(event.encodings[ATOM].valid);
	assert_fails(resolve("skl::INST_RETIRED:PREC_DIST"), -ENOENT, "unknown event");
}

static int check_has_a_counter(const char *name, void *nr)
{
	int err = resolve(name);

	/* libpfm4 refuses some unit masks without others, and a model lacks some generic events. */
	if (err == -EINVAL || (err == -EOPNOTSUPP && !strchr(name, ':')))
		return 0;
	if (err)
		fail_msg("%s: %s", name, pmu_error_message());
	if (pmui_event_is_hardware(&event) &&
	    !(event.encodings[0].demand.counters & machine->types[0].implemented))
		fail_msg("%s has no counter on %s", name, machine->pretended);
	++*(int *)nr;
	return 0;
}

static void every_event_of_a_model_has_a_counter(void **state)
{
	static const char *const models[] = { "skl", "clx", "icx",  "spr",
					      "glm", "tmt", "zen2", "zen4" };

	need_x86_tables();
	for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
		int nr = 0;
		const struct pmui_name_visitor visitor = { .visit = check_has_a_counter,
							   .data = &nr };

		pretend(models[i]);
		assert_ok(pmui_event_walk_names(machine, &visitor));
		/* More than the generic names alone; Tremont has the fewest. */
		assert_in_range(nr, 70, 5000);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_spelling_of_an_event_has_one_demand),
		cmocka_unit_test(fixed_counters_take_only_plain_events),
		cmocka_unit_test(a_number_that_the_driver_does_not_know_is_replaced),
		cmocka_unit_test(a_unit_mask_overrides_its_code),
		cmocka_unit_test(extra_registers_hold_config1),
		cmocka_unit_test(cache_names_demand_what_the_driver_makes_of_them),
		cmocka_unit_test(zen_counts_flops_on_a_pair),
		fake_test(a_hybrids_types_differ, fake_hybrid),
		fake_test(skylake_without_smt_has_eight_counters, fake_server),
		fake_test(only_an_unknown_cpu_gets_the_notice, fake_server),
		fake_test(any_pmuv3_is_known, fake_big_little),
		cmocka_unit_test(a_model_is_named_exactly),
		cmocka_unit_test(a_model_has_its_own_names_only),
		cmocka_unit_test(libpfms_modifiers_are_encoded),
		cmocka_unit_test(libpfms_wrong_numbers_are_corrected),
		cmocka_unit_test(no_part_of_a_name_is_dropped),
		cmocka_unit_test(too_many_unit_masks_never_reach_libpfm),
		cmocka_unit_test(any_thread_can_use_the_private_libpfm),
		fake_test(a_live_machines_names_are_listed, fake_server),
		fake_test(a_cpu_that_libpfm_mistakes_gets_its_own_table, fake_server),
		fake_test(each_type_of_a_live_hybrid_has_its_own_table, fake_hybrid),
		fake_test(a_live_machine_has_its_own_names_only, fake_hybrid),
		cmocka_unit_test(every_event_of_a_model_has_a_counter),
	};

	unsetenv("LIBPFM_ENCODE_INACTIVE");
	setenv("LIBPFM_FORCE_PMU", "icx", 1);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
