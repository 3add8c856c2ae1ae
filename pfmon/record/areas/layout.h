/* SPDX-License-Identifier: MIT */
/* What one program has where, from its exec or fork to the next exec. */
#ifndef PFMON_RECORD_AREAS_LAYOUT_H
#define PFMON_RECORD_AREAS_LAYOUT_H

#include "collect/rings.h"
#include "debuginfo/catalog.h"
#include "record/areas/origins.h"
#include "record/areas/ranges.h"

#define LAYOUT_UNKNOWN "anonymous memory"

/* It stays after it is unloaded, for the accesses that are yet to be asked about. */
struct loaded {
	uint64_t start;
	uint64_t end;
	uint64_t bias;
	struct binary *binary;
	uint64_t since_ns;
	uint64_t key; /* of its objects, without their addresses; 0 until the tracer has told */
};

struct layout {
	struct origins *origins;
	uint64_t since_ns;
	size_t nr_holders;
	bool is_told; /* by a tracer */

	/* These follow the rings, or /proc. */
	GArray *modules;   /* struct loaded, the latest last */
	GTree *shown;	   /* all else that /proc has shown */
	GHashTable *keys;  /* to the first range of each */
	struct range heap; /* without the room that it is given to grow */
	uint64_t read_ns;

	/* These lag, and follow the accesses. */
	GTree *layers[PMUI_NR_AREA_LAYERS];
};

struct layout *layout_new(struct origins *origins, uint64_t since_ns);
void layout_drop(struct layout *layout);

static inline void layout_hold(struct layout *layout)
{
	layout->nr_holders++;
}

/* A copy of all but the layers. */
struct layout *layout_fork(const struct layout *parent, uint64_t since_ns);

/* Adds what /proc shows now.  Modules that are new have been there since @time_ns. */
void layout_read(struct layout *layout, struct catalog *catalog, pid_t pid, uint64_t time_ns);

/* The module that was at @address then, or else the first to come; or NULL. */
struct loaded *layout_module(const struct layout *layout, uint64_t address, uint64_t time_ns);

/* These give a range with no origin if nothing is known.  Only the first looks at the layers. */
struct range layout_find(const struct layout *layout, uint64_t address, uint64_t time_ns);
struct range layout_find_below(const struct layout *layout, uint64_t address, uint64_t time_ns);
struct range layout_find_key(const struct layout *layout, uint64_t key);

#endif /* PFMON_RECORD_AREAS_LAYOUT_H */
