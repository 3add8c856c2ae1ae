/* SPDX-License-Identifier: MIT */
/* What each source's numbers mean. */
#ifndef PFMON_VIEW_MEM_UNITS_H
#define PFMON_VIEW_MEM_UNITS_H

#include "model/objects.h"

struct unit {
	const char *source; /* as on the command line */
	const char *name;
	bool is_sampled;
	bool counts_pages; /* which are never called accesses */
	bool is_coarse;	   /* it knows whole mappings only, and no nodes */
};

/* By enum pmu_probe_kind. */
extern const struct unit units[NR_PROBE_KINDS];

/* Reports a name that no source has. */
int unit_check_source(const char *source);

#endif /* PFMON_VIEW_MEM_UNITS_H */
