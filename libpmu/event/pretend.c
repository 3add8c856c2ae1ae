// SPDX-License-Identifier: MIT
/* Machines that are not here, made from the table or from what libpfm4 knows. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "event/cores.h"
#include "event/libpfm_library.h"
#include "event/model.h"

/* The kernel picks one at boot; any that is not a standard type will do. */
#define ATOM_PERF_TYPE PERF_TYPE_MAX

/* Each type gets one CPU. */
static struct pmui_core_type *add_type(struct pmui_topology *topology,
				       const struct pmui_core_model *model, const char *libpfm_name)
{
	size_t cpu = topology->nr_types++;
	struct pmui_core_type *type = &topology->types[cpu];

	type->is_pmuv3 = model->architecture == PMUI_ARCH_PMUV3;
	type->name = type->is_pmuv3 ? "armv8_pmuv3" : "cpu";
	type->perf_type = PERF_TYPE_RAW;
	type->model = model;
	type->libpfm_name = libpfm_name;
	type->implemented = model->implemented;
	CPU_SET(cpu, type->cpus.set);
	CPU_SET(cpu, topology->online.set);
	return type;
}

static void pretend_table(struct pmui_topology *topology, const struct pmui_cpu_model *cpu)
{
	topology->pretended = cpu->name;
	for (size_t i = 0; i < PMUI_MAX_MODEL_CORES && cpu->cores[i].model; i++)
		add_type(topology, cpu->cores[i].model, cpu->cores[i].libpfm_name);
	if (pmui_cpu_model_is_hybrid(cpu)) {
		topology->types[0].name = "cpu_atom";
		topology->types[0].perf_type = ATOM_PERF_TYPE;
		topology->types[1].name = "cpu_core";
	}
}

/* One core type alone, by libpfm4's name for it.  The table knows its counters better. */
static bool pretend_table_core(struct pmui_topology *topology, const char *name)
{
	for (const struct pmui_cpu_model *cpu = pmui_cpu_models; cpu->name; cpu++) {
		for (size_t i = 0; i < PMUI_MAX_MODEL_CORES; i++) {
			const char *known = cpu->cores[i].libpfm_name;

			if (known && !strcasecmp(known, name)) {
				topology->pretended = known;
				add_type(topology, cpu->cores[i].model, known);
				return true;
			}
		}
	}
	return false;
}

static void pretend_libpfm(struct pmui_topology *topology, const pfm_pmu_info_t *pmu)
{
	const struct pmui_core_model *model = &pmui_other_core;
	int nr_fixed = pmu->num_fixed_cntrs;

	if (!strncmp(pmu->name, "arm_", strlen("arm_"))) {
		model = &pmui_pmuv3;
		nr_fixed = 1;
	} else if (nr_fixed) {
		model = &pmui_intel_core;
	}
	topology->pretended = pmu->name;
	add_type(topology, model, pmu->name)->implemented =
		((UINT64_C(1) << pmu->num_cntrs) - 1) |
		(PMUI_FIXED_COUNTER(nr_fixed) - PMUI_FIXED_COUNTER(0));
}

static int fail_unknown_model(const char *model)
{
	char names[PMUI_MESSAGE_SIZE / 2] = "";

	for (const struct pmui_cpu_model *cpu = pmui_cpu_models; cpu->name; cpu++)
		snprintf(names + strlen(names), sizeof(names) - strlen(names), "%s, ", cpu->name);
	return pmui_fail(-ENOENT,
			 "unknown CPU model '%.100s'; give %sor another core PMU of libpfm4's",
			 model, names);
}

int pmui_model_pretend(struct pmui_topology *topology, const char *model)
{
	const struct pmui_libpfm *pfm;
	pfm_pmu_info_t pmu;

	for (const struct pmui_cpu_model *cpu = pmui_cpu_models; cpu->name; cpu++) {
		if (!strcasecmp(cpu->name, model)) {
			pretend_table(topology, cpu);
			return 0;
		}
	}
	if (pretend_table_core(topology, model))
		return 0;

	pfm = pmui_libpfm_with_every_model();
	if (!pfm || !pmui_libpfm_find_core(pfm, model, &pmu) || pmu.num_cntrs <= 0)
		return fail_unknown_model(model);
	pretend_libpfm(topology, &pmu);
	return 0;
}
