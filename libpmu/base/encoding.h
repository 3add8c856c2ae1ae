/* SPDX-License-Identifier: MIT */
/* An event once its name is resolved: what event/ makes, and solver/ and backend/ take. */
#ifndef PMUI_BASE_ENCODING_H
#define PMUI_BASE_ENCODING_H

#include <pmu/pmu.h>

#include "base/demand.h"
#include "base/topology.h"

#define PMUI_LEVELS_ALL (PMU_LEVEL_USER | PMU_LEVEL_KERNEL)

#define PMUI_GENERAL_COUNTERS ((UINT64_C(1) << PMU_COUNTER_FIXED) - 1)
#define PMUI_FIXED_COUNTER(n) (UINT64_C(1) << (PMU_COUNTER_FIXED + (n)))

/* PMUv3 event numbers that need special care. */
#define PMUI_PMUV3_SW_INCR	0x00
#define PMUI_PMUV3_INST_RETIRED 0x08
#define PMUI_PMUV3_CPU_CYCLES	0x11

/* Numbers below this mean the same on every CPU, and sysfs lists those that one has. */
#define PMUI_PMUV3_NR_COMMON 0x40

#define PMUI_NR_CONFIGS 3

/* An event on one core type. */
struct pmui_encoding {
	bool valid;	/* false if that type lacks the event */
	bool is_number; /* config[0] is the hardware's own event number, and says it all */
	uint32_t perf_type;
	uint64_t config[PMUI_NR_CONFIGS];
	uint32_t bp_type; /* of a breakpoint, whose address is config[1] and length config[2] */
	struct pmui_demand demand;
};

enum pmui_trait {
	PMUI_TRAIT_HARDWARE = 1 << 0,	 /* it needs a core PMU's counter */
	PMUI_TRAIT_HEARTBEAT = 1 << 1,	 /* it advances whenever any code runs */
	PMUI_TRAIT_CLOCK = 1 << 2,	 /* it counts at all levels, whichever are asked for */
	PMUI_TRAIT_KERNEL_ONLY = 1 << 3, /* it never happens at user level */
	PMUI_TRAIT_NO_LEVELS = 1 << 4,	 /* its PMU refuses to be told of levels */
};

/* A PMU outside the cores. */
struct pmui_device {
	uint32_t perf_type;
	/* It counts for a part of the machine, whatever runs there, and is read on each of @cpus. */
	bool is_shared;
	struct pmui_cpus cpus;
};

struct pmui_event {
	struct pmu_event info;
	unsigned int traits;
	uint32_t levels;	 /* what the kernel is asked for */
	bool levels_are_default; /* the caller chose none */
	uint8_t wanted_levels;	 /* what @levels would be, were it not a clock */
	uint64_t period;	 /* 0 unless it is sampled */
	uint64_t random_mask;
	/* One for each core type.  A software event uses the first alone. */
	struct pmui_encoding encodings[PMUI_MAX_CORE_TYPES];
	/* If any: it is the sum over these, with the first encoding.  They belong to the topology. */
	const struct pmui_device *devices;
	size_t nr_devices;
};

static inline bool pmui_event_is_shared(const struct pmui_event *event)
{
	return event->nr_devices && event->devices->is_shared;
}

/* Whether a shared event has a device that is read on @cpu. */
static inline bool pmui_event_is_read_on(const struct pmui_event *event, int cpu)
{
	for (size_t i = 0; cpu >= 0 && i < event->nr_devices; i++)
		if (pmui_cpus_has(&event->devices[i].cpus, cpu))
			return true;
	return false;
}

static inline bool pmui_event_is_hardware(const struct pmui_event *event)
{
	return event->traits & PMUI_TRAIT_HARDWARE;
}

#endif
