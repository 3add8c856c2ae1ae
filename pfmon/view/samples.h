/* SPDX-License-Identifier: MIT */
/* Adds up samples, each event's apart, into trees that views then sum by keys of their own. */
#ifndef PFMON_VIEW_SAMPLES_H
#define PFMON_VIEW_SAMPLES_H

#include "view/key.h"
#include "view/view.h"

#define NO_SAMPLES \
	"no samples; pfmon record --sample takes them, and a short run needs a short -c PERIOD"

struct weight {
	uint64_t samples;
	uint64_t period; /* the events that they stand for */
};

/* What the samples' companion events counted, by the event's index. */
struct companions {
	uint64_t *counts;
	guint nr;
};

static inline uint64_t companions_count(const struct companions *all, const struct event *event)
{
	return event->index < all->nr ? all->counts[event->index] : 0;
}

/* What a tree's nodes stand for.  Only stacks have parents. */
enum subject {
	SUBJECT_STACK,
	SUBJECT_THREAD,
	SUBJECT_CPU
};

/* The samples of one event. */
struct sample_tree {
	const struct event *event;
	struct weight all;
	uint64_t nr_cut;
	bool has_callers;
	bool has_companion[MAX_EVENTS];
	GHashTable *index;
	GPtrArray *nodes;
	struct node *recent[4096]; /* by a stack's index; most samples need no look-up */
};

struct samples {
	const struct recording *recording;
	const struct view_options *options;
	enum subject subject;
	struct sample_tree *trees[MAX_EVENTS]; /* by the event's index; NULL if it has no samples */
};

struct samples *samples_new(const struct recording *recording, const struct view_options *options,
			    enum subject subject);
void samples_free(struct samples *samples);

/* A view's open(), by stack, and its hear(). */
void *samples_open(const struct recording *recording, const struct view_options *options);
void samples_hear(void *data, const struct track *track, const struct pmu_record *record);

/* Says how many stacks were cut short. */
void samples_note_cuts(const struct samples *samples, struct notes *notes);

struct sum {
	struct key key;
	struct weight self;
	struct weight total; /* with all that it called.  A recursive sample is in it once */
	struct companions companions;
	guint nr_open;
};

/* Gives each key's struct sum, by @self, heaviest first.  The time is linear at any depth. */
GPtrArray *sample_tree_sum(const struct sample_tree *tree, key_maker *key_of, void *data);

/* For g_ptr_array_sort(), heaviest first. */
int sums_by_total(const void *one, const void *other);

#endif /* PFMON_VIEW_SAMPLES_H */
