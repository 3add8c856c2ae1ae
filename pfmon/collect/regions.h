/* SPDX-License-Identifier: MIT */
/* Reads rings straight into a table of regions, with no recording in between. */
#ifndef PFMON_COLLECT_REGIONS_H
#define PFMON_COLLECT_REGIONS_H

#include "collect/records.h"
#include "tally/regions.h"

/* Starts as all zeroes, but for the table's options. */
struct region_collection {
	struct region_table table;
	struct record_event *events; /* those of the first thread that had any */
	size_t nr_events;
	uint64_t dropped;
	char *problem; /* the first that a thread had; or NULL */
};

struct ring_reader region_collection_reader(struct region_collection *collection);
void region_collection_free(struct region_collection *collection);

#endif /* PFMON_COLLECT_REGIONS_H */
