// SPDX-License-Identifier: MIT
/* What this machine can count, and what stands in the way. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "backend/backend.h"
#include "base/error.h"
#include "base/file.h"
#include "base/handle.h"
#include "event/model.h"

struct pmu_machine {
	struct pmui_handle handle;
	const struct pmui_backend *backend;
	char obstacles[PMU_BACKEND_PERF_EVENT + 1][PMUI_MESSAGE_SIZE]; /* empty if there is none */
	struct pmu_core_type types[PMUI_MAX_CORE_TYPES];
	struct pmui_topology topology;
};

static struct pmui_pool machines = {
	.noun = "machine",
	.ended = "closed",
	.size = sizeof(struct pmu_machine),
};

/* With no PMU, loading a module or gaining a permission would not help. */
static void find_obstacle(struct pmu_machine *machine, const struct pmui_backend *backend)
{
	if (pmui_topology_require_pmu(&machine->topology) || backend->probe())
		snprintf(machine->obstacles[backend->id], PMUI_MESSAGE_SIZE, "%s",
			 pmu_error_message());
}

/* Arm's cpuinfo has no names, but its PMUs are named after their cores. */
static int name_cpu(char *name, size_t size)
{
	struct pmui_topology topology;
	struct utsname system;
	int err;

	if (!pmui_file_read_field("/proc/cpuinfo", "model name", name, size))
		return 0;

	*name = '\0';
	pmui_topology_init(&topology, PMUI_SYSFS);
	err = pmui_topology_load(&topology);
	for (size_t i = 0; !err && i < topology.nr_types; i++) {
		size_t len = strlen(name);

		snprintf(name + len, size - len, "%s%s", i ? " + " : "", topology.types[i].name);
	}
	pmui_topology_release(&topology);
	if (!*name && !uname(&system))
		snprintf(name, size, "%s", system.machine);
	return err;
}

int pmu_cpu_name(char *name, size_t size)
{
	char whole[PMUI_FILE_SIZE];
	int err = name ? name_cpu(whole, sizeof(whole)) : pmui_fail_null("place for the name");

	if (!err && (size_t)snprintf(name, size, "%s", whole) >= size)
		return pmui_fail(-ENOSPC,
				 "the CPU's name needs %zu bytes, and there is room for %zu",
				 strlen(whole) + 1, size);
	return err;
}

static int describe_type(struct pmu_machine *machine, size_t index)
{
	const struct pmui_core_type *core = &machine->topology.types[index];
	struct pmu_core_type *type = &machine->types[index];
	struct pmui_counters counters = { 0 };
	int err = 0;

	type->name = core->name;
	type->cpus = pmui_cpus_format(&core->cpus);
	if (!type->cpus)
		return pmui_fail_memory();
	if (!pmu_machine_obstacle(machine, machine->backend->id) && pmui_cpus_count(&core->cpus))
		err = machine->backend->type_counters(&machine->topology, index, &counters);
	type->implemented = counters.implemented;
	type->available = counters.available;
	return err;
}

static int examine(struct pmu_machine *machine, enum pmu_backend wanted)
{
	int err;

	err = pmui_backend_choose(&machine->backend, wanted);
	if (err)
		return err;
	err = pmui_topology_load(&machine->topology);
	if (err)
		return err;

	pmui_model_identify(&machine->topology);
	find_obstacle(machine, &pmui_perfmon_backend);
	find_obstacle(machine, &pmui_perf_event_backend);
	for (size_t i = 0; !err && i < machine->topology.nr_types; i++)
		err = describe_type(machine, i);
	return err;
}

int pmu_machine_open(struct pmu_machine **machine, enum pmu_backend backend)
{
	int err;

	if (!machine)
		return pmui_fail_null("place for the machine");
	*machine = pmui_handle_create(&machines);
	if (!*machine)
		return pmui_fail_memory();
	pmui_topology_init(&(*machine)->topology, PMUI_SYSFS);

	err = examine(*machine, backend);
	if (err) {
		pmu_machine_close(*machine);
		*machine = NULL;
	}
	return err;
}

int pmu_machine_close(struct pmu_machine *machine)
{
	int err = machine ? pmui_handle_retire(&machines, machine) : 0;

	if (err || !machine)
		return err;
	for (size_t i = 0; i < machine->topology.nr_types; i++)
		free((char *)machine->types[i].cpus);
	pmui_topology_release(&machine->topology);
	pmui_handle_recycle(&machines, machine);
	return 0;
}

enum pmu_backend pmu_machine_backend(const struct pmu_machine *machine)
{
	return pmui_handle_check(&machines, machine) ? PMU_BACKEND_AUTO : machine->backend->id;
}

const char *pmu_machine_obstacle(const struct pmu_machine *machine, enum pmu_backend backend)
{
	if (pmui_handle_check(&machines, machine))
		return pmu_error_message();
	if (!pmu_backend_name(backend))
		return "there is no such back end";
	if (backend == PMU_BACKEND_AUTO)
		backend = machine->backend->id;
	return *machine->obstacles[backend] ? machine->obstacles[backend] : NULL;
}

const struct pmu_core_type *pmu_machine_core_type(const struct pmu_machine *machine, size_t index)
{
	if (pmui_handle_check(&machines, machine) || index >= machine->topology.nr_types)
		return NULL;
	return &machine->types[index];
}
