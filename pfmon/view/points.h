/* SPDX-License-Identifier: MIT */
/* Feeds a recording's begins, ends and marks to the tally that counting uses. */
#ifndef PFMON_VIEW_POINTS_H
#define PFMON_VIEW_POINTS_H

#include "tally/regions.h"
#include "view/view.h"

/* Tids repeat from one machine to the next, so a region's holds a thread's index, or a rank. */
struct points {
	const struct recording *recording;
	bool by_rank;
	struct region_table table; /* whole once the recording has been read */
	GPtrArray *events;	   /* in the order of the regions' tallies */
	GPtrArray *feeds;	   /* by track */
};

/* A view's open() and hear().  It is by thread or rank if @options say so. */
void *points_open(const struct recording *recording, const struct view_options *options);
void points_hear(void *data, const struct track *track, const struct pmu_record *record);
void points_free(struct points *points);

#endif /* PFMON_VIEW_POINTS_H */
