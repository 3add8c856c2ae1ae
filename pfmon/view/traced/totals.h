/* SPDX-License-Identifier: MIT */
/* Adds up traced calls, by function and by whatever else a view tells apart. */
#ifndef PFMON_VIEW_TRACED_TOTALS_H
#define PFMON_VIEW_TRACED_TOTALS_H

#include "tally/tally.h"
#include "view/traced/frames.h"

/* The first four are the groupings of the view of functions, in their order. */
enum calls_by {
	CALLS_BY_FUNCTION,
	CALLS_BY_CLASS,
	CALLS_BY_THREAD,
	CALLS_BY_RANK,
	CALLS_BY_CALLER,
	CALLS_BY_PATH,
};

struct call_counts {
	struct tally total, self;
};

struct call_total {
	const struct function *function;
	/* A class's name, a thread, a part, the caller, or the caller's total.  It may be NULL. */
	const void *with;

	guint index;
	uint64_t calls;
	uint64_t unwound;
	uint64_t unfinished;
	uint64_t total_ns; /* a recursive call is in it once */
	uint64_t self_ns;
	GArray *counts; /* of struct call_counts, by the event's place; or NULL */
};

struct call_totals {
	GPtrArray *rows;   /* of struct call_total; some may have no calls */
	GPtrArray *events; /* that any call carried */
	uint64_t nr_left_out;
	uint64_t nr_uncounted; /* calls that ended without a reading of the events */

	const struct filter *filter;
	enum calls_by by;
	struct frames *frames;
	GHashTable *index;
};

struct call_totals *call_totals_new(const struct recording *recording, enum calls_by by);
void call_totals_free(struct call_totals *totals);

/* A view's hear(). */
void call_totals_hear(void *data, const struct track *track, const struct pmu_record *record);

/* Puts the rows in the order of their total or their own time, the longest first. */
void call_totals_sort(struct call_totals *totals, bool by_self);

/* Says what the sums leave out. */
void call_totals_note(const struct call_totals *totals, struct notes *notes);

/* Of the @nth of the events. */
struct call_counts call_total_counts(const struct call_total *total, guint nth);

#endif /* PFMON_VIEW_TRACED_TOTALS_H */
