/* SPDX-License-Identifier: MIT */
/* What an archive's events refer to.  It is gathered as they are written, and written last. */
#ifndef PFMON_EXPORT_OTF2_DEFINITIONS_H
#define PFMON_EXPORT_OTF2_DEFINITIONS_H

#include <otf2/otf2.h>

#include "view/timeline.h"

/* A thread, as OTF2 calls it a location.  The nth is the one that speaks for rank n. */
struct otf2_location {
	const struct thread *thread; /* NULL if it stands in for a rank that has no events */
	uint64_t nr_events;
};

/* Gives things ids from 0. */
struct roll {
	GHashTable *ids;
	GPtrArray *things;
};

struct definitions {
	const struct recording *recording;
	GArray *places;
	GArray *regions;	   /* of struct code */
	GHashTable *region_ids[2]; /* by name: the program's, and MPI's */
	struct roll marks;
	struct roll events;
	struct roll communicators;
	uint64_t end_ns;
};

void definitions_init(struct definitions *definitions, const struct recording *recording);
void definitions_release(struct definitions *definitions);

uint32_t roll_id(struct roll *roll, const void *thing);
OTF2_RegionRef definitions_region(struct definitions *definitions, const struct slice *slice);

void definitions_write(const struct definitions *definitions, OTF2_GlobalDefWriter *out);

#endif /* PFMON_EXPORT_OTF2_DEFINITIONS_H */
