// SPDX-License-Identifier: MIT
/* Which of the table's CPUs this machine has. */
#include <string.h>

#include "event/cores.h"
#include "event/model.h"

#define INTEL_FIRST_SKYLAKE 0x4e
#define INTEL_NETBURST	    0xf
#define AMD_FIRST_ZEN	    0x17

static bool is_model(const struct pmui_cpu_model *known, const struct pmui_cpu_id *cpu)
{
	if (known->vendor != cpu->vendor || known->family != cpu->family)
		return false;
	for (size_t i = 0; i < PMUI_MAX_MODEL_RANGES && known->models[i].last; i++)
		if (cpu->model >= known->models[i].first && cpu->model <= known->models[i].last)
			return true;
	return false;
}

static const struct pmui_cpu_model *find_model(const struct pmui_cpu_id *cpu)
{
	for (const struct pmui_cpu_model *known = pmui_cpu_models; known->name; known++)
		if (is_model(known, cpu))
			return known;
	return NULL;
}

static const struct pmui_core_model *architectural_core(const struct pmui_cpu_id *cpu)
{
	if (cpu->vendor == PMUI_VENDOR_INTEL && cpu->family != INTEL_NETBURST)
		return &pmui_intel_core;
	if (cpu->vendor == PMUI_VENDOR_AMD && cpu->family >= AMD_FIRST_ZEN)
		return &pmui_amd_core;
	return &pmui_other_core;
}

static size_t core_of(const struct pmui_cpu_model *known, const struct pmui_core_type *type)
{
	return pmui_cpu_model_is_hybrid(known) && strcmp(type->name, "cpu_atom") != 0;
}

static void identify(struct pmui_core_type *type, const struct pmui_cpu_id *cpu)
{
	const struct pmui_cpu_model *known = find_model(cpu);
	bool is_hybrid = known && pmui_cpu_model_is_hybrid(known);

	if (type->is_pmuv3 || !known) {
		type->model = type->is_pmuv3 ? &pmui_pmuv3 : architectural_core(cpu);
		return;
	}
	type->model = known->cores[core_of(known, type)].model;
	type->implemented = type->model->implemented;

	/* Skylake has twice as many without SMT.  On a hybrid, CPUID gives what all types have. */
	if (!is_hybrid && cpu->nr_general && cpu->nr_general <= PMU_COUNTER_FIXED) {
		type->implemented &= ~PMUI_GENERAL_COUNTERS;
		type->implemented |= (UINT64_C(1) << cpu->nr_general) - 1;
	}
}

void pmui_model_identify(struct pmui_topology *topology)
{
	for (size_t type = 0; type < topology->nr_types; type++)
		if (!topology->types[type].model)
			identify(&topology->types[type], &topology->cpu);
}

const char *pmui_model_libpfm_table(const struct pmui_topology *topology, size_t type)
{
	const struct pmui_core_type *core = &topology->types[type];
	const struct pmui_cpu_model *known = find_model(&topology->cpu);

	if (core->libpfm_name || core->is_pmuv3 || !known)
		return core->libpfm_name;
	/* Only the stepping tells two such rows apart, and libpfm4 reads that. */
	if (is_model(known + 1, &topology->cpu))
		return NULL;
	return known->cores[core_of(known, core)].libpfm_name;
}

/* Every release of libpfm4 knows these, so there is no need to load it and ask. */
static bool predates_table(const struct pmui_cpu_id *cpu)
{
	static const uint8_t broadwell_and_phi[] = { 0x4f, 0x56, 0x57, 0x85 };

	if (cpu->vendor == PMUI_VENDOR_AMD)
		return cpu->family < AMD_FIRST_ZEN;
	if (cpu->vendor != PMUI_VENDOR_INTEL)
		return false;
	if (cpu->family != 6)
		return cpu->family == INTEL_NETBURST;
	return cpu->model < INTEL_FIRST_SKYLAKE ||
	       memchr(broadwell_and_phi, (int)cpu->model, sizeof(broadwell_and_phi));
}

const char *pmui_model_notice(const struct pmui_topology *topology)
{
	if (topology->pretended || !topology->nr_types || topology->types[0].is_pmuv3 ||
	    find_model(&topology->cpu) || predates_table(&topology->cpu))
		return NULL;
	return "this CPU model is not known, so events that need particular counters may be "
	       "refused; generic, sysfs and raw events still work";
}
