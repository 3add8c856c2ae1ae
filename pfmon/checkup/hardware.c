// SPDX-License-Identifier: MIT
#include <stdbool.h>

#include <pmu/pmu.h>

#include "base/sysfs.h"
#include "checkup/hardware.h"

static void check_counters(struct findings *findings, const struct pmu_core_type *type)
{
	int nr = __builtin_popcountll(type->implemented);
	int nr_held = __builtin_popcountll(type->implemented & ~type->available);

	if (nr_held)
		findings_add(findings, VERDICT_NOTE, "counters",
			     "%s: others hold %d of %d, so fewer events fit at once; "
			     "stop the NMI watchdog, or whatever else counts on whole CPUs",
			     type->name, nr_held, nr);
	else if (nr)
		findings_add(findings, VERDICT_OK, "counters", "%s: all %d are free", type->name,
			     nr);
}

static void check_core_types(struct findings *findings, const struct pmu_machine *machine)
{
	const struct pmu_core_type *type;

	for (size_t i = 0; (type = pmu_machine_core_type(machine, i)); i++) {
		findings_add(findings, VERDICT_OK, "pmu", "%s on CPUs %s", type->name,
			     *type->cpus ? type->cpus : "that are offline");
		check_counters(findings, type);
	}
}

static void check_watchdog(struct findings *findings, bool has_pmu)
{
	if (has_pmu && sysctl_read("nmi_watchdog", 0))
		findings_add(findings, VERDICT_NOTE, "watchdog",
			     "the NMI watchdog is on, and may hold a counter on each CPU; "
			     "run 'sysctl kernel.nmi_watchdog=0' as root");
	else
		findings_add(findings, VERDICT_OK, "watchdog", "it holds no counter");
}

/* Returns the machine as the best back end sees it, or NULL. */
static struct pmu_machine *examine(struct findings *findings)
{
	struct pmu_machine *machine;

	if (!pmu_machine_open(&machine, PMU_BACKEND_PERFMON) ||
	    !pmu_machine_open(&machine, PMU_BACKEND_PERF_EVENT))
		return machine;
	findings_add(findings, VERDICT_NOTE, "pmu", "%s", pmu_error_message());
	return NULL;
}

static void check_module(struct findings *findings, const struct pmu_machine *machine)
{
	const char *obstacle = pmu_machine_obstacle(machine, PMU_BACKEND_PERFMON);

	if (obstacle)
		findings_add(findings, VERDICT_NOTE, "module", "%s", obstacle);
	else
		findings_add(findings, VERDICT_OK, "module",
			     "it is loaded, and its version suits libpmu %s", pmu_version());
}

void checkup_hardware(struct findings *findings)
{
	struct pmu_machine *machine = examine(findings);
	bool has_pmu;

	if (!machine)
		return;
	has_pmu = pmu_machine_core_type(machine, 0);
	if (has_pmu) {
		check_core_types(findings, machine);
		check_module(findings, machine);
	} else {
		findings_add(findings, VERDICT_NOTE, "pmu", "%s",
			     pmu_machine_obstacle(machine, PMU_BACKEND_PERF_EVENT));
		findings_add(findings, VERDICT_OK, "module", "with no PMU, it is not needed");
	}
	check_watchdog(findings, has_pmu);
	pmu_machine_close(machine);
}
