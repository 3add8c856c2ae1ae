/* SPDX-License-Identifier: MIT */
/* The table of CPUs and their cores.  Private to event/. */
#ifndef PMUI_EVENT_CORES_H
#define PMUI_EVENT_CORES_H

#include <linux/perf_event.h>

#include "base/encoding.h"

/* The shared registers that hold an Intel event's config1. */
enum pmui_extra_reg {
	PMUI_REG_OFFCORE_0 = 1 << 0,
	PMUI_REG_OFFCORE_1 = 1 << 1,
	PMUI_REG_OFFCORE = PMUI_REG_OFFCORE_0 | PMUI_REG_OFFCORE_1,
	PMUI_REG_LATENCY = 1 << 2,
	PMUI_REG_FRONTEND = 1 << 3,
	PMUI_REG_SNOOP_0 = 1 << 4,
	PMUI_REG_SNOOP_1 = 1 << 5,
};

/*
 * It applies where config & @bits is from @first to @last.  The first rule with
 * @counters gives those, and likewise @extra_regs.  By default an event takes
 * any general counter.
 */
struct pmui_rule {
	uint64_t bits; /* 0 ends a list */
	uint16_t first, last;
	uint8_t extra_regs;
	bool pair;
	uint64_t counters;
};

/* The numbers that the kernel's driver gives perf's cache events; 0 for none. */
typedef uint16_t pmui_cache_events[PERF_COUNT_HW_CACHE_MAX][PERF_COUNT_HW_CACHE_OP_MAX]
				  [PERF_COUNT_HW_CACHE_RESULT_MAX];

enum pmui_architecture {
	PMUI_ARCH_OTHER,
	PMUI_ARCH_INTEL,
	PMUI_ARCH_AMD,
	PMUI_ARCH_PMUV3,
};

struct pmui_core_model {
	enum pmui_architecture architecture;
	uint64_t implemented;		 /* 0 if it varies */
	const struct pmui_rule *rules;	 /* may be NULL */
	const pmui_cache_events *caches; /* NULL if they are not known */
	uint32_t lacks;		     /* a bit for each PERF_COUNT_HW_* that it has no event for */
	uint64_t first_offcore_only; /* bits that the second offcore register lacks */
};

#define PMUI_MAX_MODEL_RANGES 6
#define PMUI_MAX_MODEL_CORES  2

struct pmui_cpu_model {
	const char *name;
	enum pmui_vendor vendor;
	unsigned int family;
	struct {
		uint8_t first, last;
	} models[PMUI_MAX_MODEL_RANGES];
	/* A hybrid's efficiency core is the first, and its performance core the second. */
	struct {
		const struct pmui_core_model *model;
		const char *libpfm_name;
	} cores[PMUI_MAX_MODEL_CORES];
};

static inline bool pmui_cpu_model_is_hybrid(const struct pmui_cpu_model *cpu)
{
	return cpu->cores[1].model;
}

/* cpus.c.  An entry with no name ends it. */
extern const struct pmui_cpu_model pmui_cpu_models[];

/* cores.c.  The first three are for CPUs that the table lacks. */
extern const struct pmui_core_model pmui_other_core, pmui_intel_core, pmui_amd_core;
extern const struct pmui_core_model pmui_pmuv3, pmui_zen1, pmui_zen2, pmui_zen4;

/* intel_cores.c */
extern const struct pmui_core_model pmui_skylake, pmui_sunny_cove, pmui_golden_cove,
	pmui_redwood_cove, pmui_lion_cove;
extern const struct pmui_core_model pmui_goldmont, pmui_goldmont_plus, pmui_tremont, pmui_gracemont,
	pmui_crestmont, pmui_skymont;

#endif
