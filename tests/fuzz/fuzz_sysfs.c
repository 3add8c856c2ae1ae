// SPDX-License-Identifier: MIT
/* A line for each of a machine's files in sysfs, and then events to look up there, one a line. */
#include <assert.h>
#include <glib.h>
#include <math.h>

#include "event/event.h"
#include "event/list.h"
#include "fuzz/fuzzer.h"

#define PMUS PMUI_PMU_DIR "/"

static const char *const files[] = {
	"devices/system/cpu/online",
	PMUS "cpu/type",
	PMUS "cpu/format/event",
	PMUS "cpu/format/umask",
	PMUS "cpu/events/loads",
	PMUS "cpu/events/loads.scale",
	PMUS "uncore_imc_0/type",
	PMUS "uncore_imc_0/cpumask",
	PMUS "uncore_imc_0/format/event",
	PMUS "uncore_imc_0/format/core",
	PMUS "uncore_imc_0/events/reads",
	PMUS "uncore_imc_0/events/reads.scale",
	PMUS "uncore_imc_0/events/reads.unit",
	"kernel/tracing/events/sched/switch/id",
};

static void look_up(const char *name, struct pmui_topology *topology)
{
	struct pmui_event event;

	if (*name && strlen(name) <= PMUI_MAX_NAME &&
	    !pmui_event_resolve(&event, name, 0, topology))
		assert(isfinite(event.info.scale) && event.info.scale > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_auto(GStrv) lines = input_lines(data, size, G_N_ELEMENTS(files));
	struct pmui_topology topology;

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
		scratch_put(files[i], lines[i], strlen(lines[i]));
	pmui_topology_init(&topology, scratch_directory());
	for (char **name = lines + G_N_ELEMENTS(files); *name; name++)
		look_up(*name, &topology);
	pmui_topology_release(&topology);
	return 0;
}
