// SPDX-License-Identifier: MIT
#include <inttypes.h>
#include <sys/utsname.h>

#include "base/utf8.h"
#include "cmd/info.h"
#include "count/session.h"

/* Lines look like those of /proc/perfmon. */
#define KEY "%-26s: "

static void print_text(FILE *out, const char *key, const char *value)
{
	fprintf(out, KEY, key);
	utf8_print_safely(out, value);
	fputc('\n', out);
}

static void print_counters(FILE *out, const char *key, uint64_t mask)
{
	fprintf(out, KEY "%d general, %d fixed (0x%" PRIx64 ")\n", key,
		__builtin_popcount((uint32_t)mask), __builtin_popcountll(mask >> PMU_COUNTER_FIXED),
		mask);
}

static void print_core_type(FILE *out, const struct pmu_core_type *type)
{
	print_text(out, "core type", type->name);
	print_text(out, "  cpus", type->cpus);
	print_counters(out, "  implemented counters", type->implemented);
	print_counters(out, "  available counters", type->available);
}

static void print_backend(FILE *out, const struct pmu_machine *machine, enum pmu_backend backend)
{
	print_text(out, pmu_backend_name(backend),
		   pmu_machine_obstacle(machine, backend) ?: "counts hardware events");
}

static void print_machine(FILE *out, const struct pmu_machine *machine)
{
	const struct pmu_core_type *type;
	struct utsname system;
	char model[256];

	uname(&system);
	print_text(out, "version", pmu_version());
	print_text(out, "kernel", system.release);
	print_text(out, "cpu model", pmu_cpu_name(model, sizeof(model)) ? "unknown" : model);
	print_text(out, "back end", pmu_backend_name(pmu_machine_backend(machine)));
	print_backend(out, machine, PMU_BACKEND_PERFMON);
	print_backend(out, machine, PMU_BACKEND_PERF_EVENT);
	for (size_t i = 0; (type = pmu_machine_core_type(machine, i)); i++)
		print_core_type(out, type);
}

int info_print(FILE *out, enum pmu_backend backend)
{
	struct pmu_machine *machine;
	int err;

	err = session_check(pmu_machine_open(&machine, backend));
	if (err)
		return err;
	print_machine(out, machine);
	pmu_machine_close(machine);
	return 0;
}
