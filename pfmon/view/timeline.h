/* SPDX-License-Identifier: MIT */
/* Turns records into slices and instants, so that a format need not know the kinds of record. */
#ifndef PFMON_VIEW_TIMELINE_H
#define PFMON_VIEW_TIMELINE_H

#include "view/view.h"

struct slice {
	const struct track *track;
	const char *category;
	const char *name;
	uint64_t begin_ns;
	uint64_t end_ns;
	guint depth;			/* how many were open when it began */
	bool is_unfinished;		/* it ends with its track */
	bool overlaps;			/* it ends with another still open inside */
	const struct pmu_count *counts; /* of the track's events; NULL if it is unfinished */
};

/* A mark, or else a sample. */
struct instant {
	const struct track *track;
	const char *category;
	const char *name;
	uint64_t time_ns;
	int64_t value;		   /* of a mark */
	const struct stack *stack; /* these two are NULL in a mark */
	const struct event *event;
	uint64_t cpu;
};

/* A slice comes when it ends, and whole, if any of it lies within the filter's times. */
struct timeline_sink {
	void (*slice)(void *data, const struct slice *slice);
	void (*instant)(void *data, const struct instant *instant);
	void *data;
};

struct timeline *timeline_new(const struct recording *recording, const struct view_options *options,
			      const struct timeline_sink *sink);
void timeline_free(struct timeline *timeline);

/* For a listener. */
void timeline_hear(void *timeline, const struct track *track, const struct pmu_record *record);

#endif /* PFMON_VIEW_TIMELINE_H */
