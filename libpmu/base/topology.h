/* SPDX-License-Identifier: MIT */
/* The machine's CPUs and core PMUs, as sysfs shows them. */
#ifndef PMUI_BASE_TOPOLOGY_H
#define PMUI_BASE_TOPOLOGY_H

#include <stdint.h>

#include "base/cpus.h"

#define PMUI_SYSFS	    "/sys"
#define PMUI_PMU_DIR	    "bus/event_source/devices"
#define PMUI_MAX_CORE_TYPES 8

struct pmui_block;
struct pmui_core_model;

struct pmui_core_type {
	char *dir; /* its PMU's directory; NULL if the machine is pretended */
	const char *name;
	uint32_t perf_type;
	bool is_pmuv3;			     /* Arm's architected PMU */
	const struct pmui_core_model *model; /* from event/model.h, as are the next two */
	const char *libpfm_name; /* in a pretended machine, libpfm4's table for it; or NULL */
	uint64_t implemented;	 /* its counters, if its model tells; otherwise 0 */
	struct pmui_cpus cpus;	 /* those that are online */
};

enum pmui_vendor {
	PMUI_VENDOR_UNREAD,
	PMUI_VENDOR_OTHER,
	PMUI_VENDOR_INTEL,
	PMUI_VENDOR_AMD,
};

/* What CPUID says. */
struct pmui_cpu_id {
	enum pmui_vendor vendor;
	unsigned int family;
	unsigned int model;
	unsigned int nr_general; /* counters; 0 if it does not say */
};

struct pmui_topology {
	const char *sysfs;
	const char *pretended; /* the name of a model; NULL for this machine */
	struct pmui_cpu_id cpu;
	struct pmui_cpus online;
	size_t nr_types;				  /* 0 if there is no PMU */
	struct pmui_core_type types[PMUI_MAX_CORE_TYPES]; /* sorted by name */
	struct pmui_block *blocks;
};

/* Starts @topology with no CPUs and no PMU, which is enough for a thread's software events. */
void pmui_topology_init(struct pmui_topology *topology, const char *sysfs);

/* Reads sysfs, and CPUID if there is a PMU, unless that has been done. */
int pmui_topology_load(struct pmui_topology *topology);
void pmui_topology_release(struct pmui_topology *topology);

/* Zeroed memory that lasts as long as @topology, for what its events point to; or NULL. */
void *pmui_topology_alloc(struct pmui_topology *topology, size_t size);
const char *pmui_topology_keep(struct pmui_topology *topology, const char *text, size_t len);

/* -EOPNOTSUPP if there is no core PMU. */
int pmui_topology_require_pmu(const struct pmui_topology *topology);

/* The CPUs in @list, which must all be online; with NULL, every online CPU. */
int pmui_topology_select(const struct pmui_topology *topology, const char *list,
			 struct pmui_cpus *cpus);

/* Aims one of the kernel's generic events at a core type, where there is a choice. */
uint64_t pmui_topology_generic_config(const struct pmui_topology *topology, size_t type,
				      uint64_t config);

#endif
