/* SPDX-License-Identifier: MIT */
/* The probes by name, and the choice among them.  Users know them as sources. */
#ifndef PFMON_RECORD_MEM_PROBES_H
#define PFMON_RECORD_MEM_PROBES_H

#include "record/mem/probe.h"

struct probe_row {
	const char *name;
	const char *unit; /* what it counts, in the plural */
	const struct probe *probe;
	bool counts_pages; /* and not accesses */
};

/* By enum pmu_probe_kind */
extern const struct probe_row probes[NR_PROBES];

/* Returns its kind, or reports that there is none. */
int probes_find(const char *name);

/* Why that one cannot watch this command here, for g_free(); or NULL. */
char *probes_excuse(enum pmu_probe_kind kind, const struct capture *capture);

/*
 * Returns the kind that was asked for, or else the best that works, or reports why not.
 * If the best counts no accesses, @apology says so, for g_free().
 */
int probes_choose(const struct capture *capture, char **apology);

#endif /* PFMON_RECORD_MEM_PROBES_H */
