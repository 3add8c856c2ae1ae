// SPDX-License-Identifier: MIT
/*
 * The list of events, the machine, and the stable codes.
 *
 * Machines: host exact bare
 */
#include "api/fixture.h"

struct seen {
	int cycles;
	int faults;
	int switches;
	int tracepoints;
};

static int open_and_note(const struct pmu_event *event, void *data)
{
	struct seen *seen = data;

	assert_non_null(event->source);
	seen->cycles += !strcmp(event->name, "cycles");
	seen->faults += !strcmp(event->name, "page-faults");
	seen->switches += !strcmp(event->name, "context-switches");
	/* Closing each of thousands would take minutes. */
	if (!strcmp(event->source, "tracepoint") && seen->tracepoints++ % 500)
		return 0;
	return try_session(event->name);
}

static void whatever_is_listed_opens(void **state)
{
	struct seen seen = { 0 };

	need_root();
	assert_ok(pmu_event_for_each(NULL, open_and_note, &seen));
	assert_int_equal(seen.cycles, has_pmu());
	assert_int_equal(seen.faults, 1);
	assert_int_equal(seen.switches, 1);
}

static void a_user_sees_only_what_is_permitted(void **state)
{
	struct seen seen = { 0 };

	become_nobody();
	assert_ok(pmu_event_for_each(NULL, open_and_note, &seen));
	assert_int_equal(seen.faults, paranoid_level() <= 2);
	assert_int_equal(seen.switches, paranoid_level() <= 1);
}

static int stop_at_once(const struct pmu_event *event, void *data)
{
	++*(int *)data;
	return 42;
}

static void the_visitor_can_stop_the_list(void **state)
{
	int calls = 0;

	need_root();
	assert_int_equal(pmu_event_for_each(NULL, stop_at_once, &calls), 42);
	assert_int_equal(calls, 1);
}

static void the_machine_knows_its_back_ends(void **state)
{
	char model[256];
	struct pmu_machine *machine;

	need_root();
	assert_ok(pmu_machine_open(&machine, PMU_BACKEND_AUTO));
	assert_int_equal(pmu_machine_backend(machine),
			 has_module() ? PMU_BACKEND_PERFMON : PMU_BACKEND_PERF_EVENT);
	assert_int_equal(!pmu_machine_obstacle(machine, PMU_BACKEND_PERFMON), has_module());
	assert_int_equal(!pmu_machine_obstacle(machine, PMU_BACKEND_PERF_EVENT),
			 !try_session("cycles"));
	assert_ok(pmu_cpu_name(model, sizeof(model)));
	assert_true(*model);
	pmu_machine_close(machine);
}

static void every_code_has_a_name(void **state)
{
	assert_null(pmu_reason_name(PMU_REASON_NONE));
	for (enum pmu_reason reason = 1; reason <= PMU_REASON_UNDEFINED; reason++)
		assert_non_null(pmu_reason_name(reason));
	assert_null(pmu_reason_name(1000));
	assert_string_equal(pmu_reason_name(PMU_REASON_CORE_TYPE), "core-type");
	assert_string_equal(pmu_status_name(PMU_STATUS_UNAVAILABLE), "unavailable");
	assert_null(pmu_status_name(-1));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		on_any_backend(whatever_is_listed_opens),
		on_any_backend(a_user_sees_only_what_is_permitted),
		on_any_backend(the_visitor_can_stop_the_list),
		on_any_backend(the_machine_knows_its_back_ends),
		cmocka_unit_test(every_code_has_a_name),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
