// SPDX-License-Identifier: MIT
/* The names that mean the same on every machine, spelt as perf spells them. */
#include <string.h>

#include <linux/perf_event.h>

#include "base/array.h"
#include "base/error.h"
#include "event/source.h"

/* The config of an event that the kernel has no generic number for. */
#define NO_CONFIG UINT64_MAX

struct pmuv3_event {
	const char *name; /* in sysfs, where it appears if the CPU has it */
	uint64_t number;
};

struct generic_event {
	const char *name;
	const char *alias;
	uint64_t config;
	const char *description;
	unsigned int traits;
	struct pmuv3_event pmuv3[2]; /* in order of preference */
};

/* clang-format off */
#define HARDWARE(id, text, ...) \
	PERF_COUNT_HW_##id, text, PMUI_TRAIT_HARDWARE, { __VA_ARGS__ }
#define SOFTWARE(id, text, trait) \
	PERF_COUNT_SW_##id, text, .traits = (trait)

static const struct generic_event events[] = {
	{ "cycles", "cpu-cycles",
	  HARDWARE(CPU_CYCLES, "Processor cycles", { "cpu_cycles", PMUI_PMUV3_CPU_CYCLES }) },
	{ "instructions", NULL,
	  HARDWARE(INSTRUCTIONS, "Instructions retired",
		   { "inst_retired", PMUI_PMUV3_INST_RETIRED }) },
	{ "branches", "branch-instructions",
	  HARDWARE(BRANCH_INSTRUCTIONS, "Branches retired",
		   { "br_retired", 0x21 }, { "pc_write_retired", 0x0c }) },
	{ "branch-misses", NULL,
	  HARDWARE(BRANCH_MISSES, "Mispredicted branches", { "br_mis_pred", 0x10 }) },
	{ "cache-references", NULL,
	  HARDWARE(CACHE_REFERENCES, "Cache accesses; the level depends on the CPU",
		   { "l1d_cache", 0x04 }) },
	{ "cache-misses", NULL,
	  HARDWARE(CACHE_MISSES, "Cache misses; the level depends on the CPU",
		   { "l1d_cache_refill", 0x03 }) },
	{ "bus-cycles", NULL,
	  HARDWARE(BUS_CYCLES, "Bus cycles", { "bus_cycles", 0x1d }) },
	{ "stalled-cycles-frontend", "idle-cycles-frontend",
	  HARDWARE(STALLED_CYCLES_FRONTEND, "Cycles with no instruction to issue",
		   { "stall_frontend", 0x23 }) },
	{ "stalled-cycles-backend", "idle-cycles-backend",
	  HARDWARE(STALLED_CYCLES_BACKEND, "Cycles in which no instruction could be issued",
		   { "stall_backend", 0x24 }) },
	{ "ref-cycles", NULL,
	  HARDWARE(REF_CPU_CYCLES, "Cycles at a constant reference frequency", { NULL, 0 }) },
	/* Every PMUv3 has this one, but newer kernels leave it out of sysfs. */
	{ "sw_incr", NULL, NO_CONFIG, "Writes to Arm's software increment register",
	  PMUI_TRAIT_HARDWARE, { { "sw_incr", PMUI_PMUV3_SW_INCR } } },

	{ "task-clock", NULL,
	  SOFTWARE(TASK_CLOCK, "Time on a CPU", PMUI_TRAIT_CLOCK) },
	{ "cpu-clock", NULL,
	  SOFTWARE(CPU_CLOCK, "Time on a CPU, by that CPU's clock", PMUI_TRAIT_CLOCK) },
	{ "page-faults", "faults",
	  SOFTWARE(PAGE_FAULTS, "Page faults", 0) },
	{ "minor-faults", NULL,
	  SOFTWARE(PAGE_FAULTS_MIN, "Page faults that needed no I/O", 0) },
	{ "major-faults", NULL,
	  SOFTWARE(PAGE_FAULTS_MAJ, "Page faults that needed I/O", 0) },
	{ "context-switches", "cs",
	  SOFTWARE(CONTEXT_SWITCHES, "Context switches", PMUI_TRAIT_KERNEL_ONLY) },
	{ "cpu-migrations", "migrations",
	  SOFTWARE(CPU_MIGRATIONS, "Moves to another CPU", PMUI_TRAIT_KERNEL_ONLY) },
	{ "cgroup-switches", NULL,
	  SOFTWARE(CGROUP_SWITCHES, "Context switches to another cgroup", PMUI_TRAIT_KERNEL_ONLY) },
	{ "alignment-faults", NULL,
	  SOFTWARE(ALIGNMENT_FAULTS, "Unaligned accesses that the kernel repaired", 0) },
	{ "emulation-faults", NULL,
	  SOFTWARE(EMULATION_FAULTS, "Instructions that the kernel emulated", 0) },
};
/* clang-format on */

static bool is_named(const char *known, const char *name, size_t len)
{
	return known && strlen(known) == len && !strncasecmp(known, name, len);
}

static const struct generic_event *find(const char *name, size_t len)
{
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		if (is_named(events[i].name, name, len) || is_named(events[i].alias, name, len))
			return &events[i];
	return NULL;
}

bool pmui_generic_has(const char *name)
{
	return find(name, strlen(name));
}

static uint32_t perf_type_of(const struct generic_event *generic)
{
	return generic->traits & PMUI_TRAIT_HARDWARE ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE;
}

void pmui_generic_encode(struct pmui_event *event, const struct pmui_topology *topology,
			 size_t type, uint32_t perf_type, uint64_t config)
{
	event->encodings[type] = (struct pmui_encoding){
		.valid = true,
		.perf_type = perf_type,
		.config = { pmui_topology_generic_config(topology, type, config) },
	};
}

/* The module needs the number, and so does Linux 6.1 to tell one core type from another. */
static void encode_pmuv3(struct pmui_event *event, const struct generic_event *generic,
			 const struct pmui_topology *topology, size_t type)
{
	for (size_t i = 0; i < ARRAY_SIZE(generic->pmuv3) && generic->pmuv3[i].name; i++) {
		const uint64_t config[PMUI_NR_CONFIGS] = { generic->pmuv3[i].number };

		if (config[0] == PMUI_PMUV3_SW_INCR ||
		    pmui_sysfs_has_name(&topology->types[type], generic->pmuv3[i].name)) {
			pmui_raw_encode(event, topology, type, config);
			return;
		}
	}
}

static int encode_hardware(struct pmui_event *event, const struct generic_event *generic,
			   struct pmui_topology *topology)
{
	int err = pmui_topology_load(topology);

	event->info.source = "generic";
	if (generic->config == PERF_COUNT_HW_CPU_CYCLES ||
	    generic->config == PERF_COUNT_HW_INSTRUCTIONS)
		event->traits |= PMUI_TRAIT_HEARTBEAT;

	for (size_t type = 0; !err && type < topology->nr_types; type++) {
		if (topology->types[type].is_pmuv3)
			encode_pmuv3(event, generic, topology, type);
		else if (generic->config != NO_CONFIG)
			pmui_generic_encode(event, topology, type, PERF_TYPE_HARDWARE,
					    generic->config);
	}
	return err;
}

static int encode(struct pmui_event *event, const struct generic_event *generic,
		  struct pmui_topology *topology)
{
	event->traits = generic->traits;
	event->info.description = generic->description;
	if (pmui_event_is_hardware(event))
		return encode_hardware(event, generic, topology);

	event->info.source = "software";
	event->info.unit = generic->traits & PMUI_TRAIT_CLOCK ? "ns" : NULL;
	event->encodings[0] = (struct pmui_encoding){
		.valid = true,
		.perf_type = PERF_TYPE_SOFTWARE,
		.config = { generic->config },
	};
	return 0;
}

int pmui_generic_resolve_config(struct pmui_event *event, uint32_t perf_type, uint64_t config,
				struct pmui_topology *topology)
{
	for (size_t i = 0; i < ARRAY_SIZE(events); i++)
		if (perf_type_of(&events[i]) == perf_type && events[i].config == config)
			return encode(event, &events[i], topology);
	return PMUI_NOT_MINE;
}

/* perf works these out by itself; the kernel has no such events. */
static int refuse_tool_event(struct pmui_event *event, const char *name, size_t len)
{
	if (!is_named("duration_time", name, len) && !is_named("user_time", name, len) &&
	    !is_named("system_time", name, len))
		return PMUI_NOT_MINE;
	event->info.source = "tool";
	return pmui_fail(-EOPNOTSUPP,
			 "it is perf's own timer, not an event; count task-clock for CPU time, or "
			 "read elapsed_ns in the output of --format=json");
}

static int generic_resolve(struct pmui_event *event, const char *name,
			   struct pmui_topology *topology)
{
	size_t len = strcspn(name, ":");
	const struct generic_event *generic = find(name, len);

	if (!generic)
		return refuse_tool_event(event, name, len);
	if (name[len])
		return pmui_fail(-EINVAL, "unknown modifier '%s' in '%s'; use :u, :k or :uk",
				 name + len, event->info.name);
	return encode(event, generic, topology);
}

static int generic_walk(const struct pmui_topology *topology,
			const struct pmui_name_visitor *visitor)
{
	int ret = 0;

	for (size_t i = 0; !ret && i < ARRAY_SIZE(events); i++) {
		ret = visitor->visit(events[i].name, visitor->data);
		if (!ret && visitor->aliases && events[i].alias)
			ret = visitor->visit(events[i].alias, visitor->data);
	}
	return ret;
}

const struct pmui_source pmui_generic_source = {
	.resolve = generic_resolve,
	.walk = generic_walk,
};
