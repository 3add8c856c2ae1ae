/* SPDX-License-Identifier: MIT */
/* The PMUs in sysfs that are outside the cores.  Private to event/. */
#ifndef PMUI_EVENT_PMUS_H
#define PMUI_EVENT_PMUS_H

#include "base/topology.h"

/* Each has only a directory and a name, which is all that it takes to read its files. */
struct pmui_pmus {
	struct pmui_core_type *all; /* sorted by name, so that a family's are together */
	size_t nr;
};

/* @topology must be loaded.  Release @pmus whatever the result. */
int pmui_pmus_list(struct pmui_pmus *pmus, const struct pmui_topology *topology);
void pmui_pmus_release(struct pmui_pmus *pmus);

/* Drops those for which @is_wanted is false; or, if that is all, drops none and returns false. */
bool pmui_pmus_narrow(struct pmui_pmus *pmus,
		      bool (*is_wanted)(const struct pmui_core_type *pmu, const void *key),
		      const void *key);

/* How much of @name is its family's: "uncore_imc" of "uncore_imc_3". */
size_t pmui_pmu_family_length(const char *name);
bool pmui_pmus_are_kin(const char *name, const char *other);

#endif
