// SPDX-License-Identifier: MIT
/* The module knows numbers, not names.  x86 lists in sysfs the number behind each generic event. */
#include <linux/perf_event.h>

#include "base/array.h"
#include "event/source.h"

static const char *const sysfs_names[] = {
	[PERF_COUNT_HW_CPU_CYCLES] = "cpu-cycles",
	[PERF_COUNT_HW_INSTRUCTIONS] = "instructions",
	[PERF_COUNT_HW_CACHE_REFERENCES] = "cache-references",
	[PERF_COUNT_HW_CACHE_MISSES] = "cache-misses",
	[PERF_COUNT_HW_BRANCH_INSTRUCTIONS] = "branch-instructions",
	[PERF_COUNT_HW_BRANCH_MISSES] = "branch-misses",
	[PERF_COUNT_HW_BUS_CYCLES] = "bus-cycles",
	[PERF_COUNT_HW_STALLED_CYCLES_FRONTEND] = "stalled-cycles-frontend",
	[PERF_COUNT_HW_STALLED_CYCLES_BACKEND] = "stalled-cycles-backend",
	[PERF_COUNT_HW_REF_CPU_CYCLES] = "ref-cycles",
};

void pmui_event_use_numbers(struct pmui_event *event, const struct pmui_topology *topology)
{
	for (size_t type = 0; type < topology->nr_types; type++) {
		const struct pmui_encoding *encoding = &event->encodings[type];
		uint64_t id = encoding->config[0] & PERF_HW_EVENT_MASK;
		uint64_t config[PMUI_NR_CONFIGS] = { 0 };

		if (encoding->valid && encoding->perf_type == PERF_TYPE_HARDWARE &&
		    id < ARRAY_SIZE(sysfs_names) &&
		    !pmui_sysfs_lookup(&topology->types[type], sysfs_names[id], config))
			pmui_raw_encode(event, topology, type, config);
	}
}
