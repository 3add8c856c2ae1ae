/* SPDX-License-Identifier: MIT */
/* A view listens to a recording and computes a table.  Any number can share one pass. */
#ifndef PFMON_VIEW_VIEW_H
#define PFMON_VIEW_VIEW_H

#include <stdio.h>

#include "model/recording.h"
#include "view/screen.h"
#include "view/table.h"

/* What a trace shows beside the calls. */
struct trace_style {
	bool is_verbose;
	bool shows_returns;
	bool shows_addresses;
	bool shows_memory;
	bool shows_leaks;
};

/* All zeroes gives the defaults. */
struct view_options {
	const char *by;		/* one of the view's groupings */
	const char *event;	/* only this event's samples */
	const char *function;	/* only this function's callers or callees */
	const char *source;	/* only this source's histogram of memory */
	GPtrArray *source_dirs; /* where a page looks for files that have moved, or NULL */
	bool omits_source;
	struct trace_style trace;
	struct screen screen;
};

static inline bool view_wants_event(const struct view_options *options, const struct event *event)
{
	return !options->event || !g_ascii_strcasecmp(options->event, event->name);
}

/* A C++ function may be named without its parameters.  NULL stands for all. */
static inline bool view_wants_function(const struct function *function, const char *wanted)
{
	return !wanted || (g_str_has_prefix(function->name, wanted) &&
			   strchr("(", function->name[strlen(wanted)]));
}

struct view {
	const char *name;
	const char *help;
	const char *advice;	      /* ends "the recording has", for an empty table */
	const char *const *groupings; /* for --by, ending with NULL.  The first is the default */
	bool takes_event;
	bool takes_function;
	bool takes_source;
	bool may_be_default;
	bool is_preferred; /* to the other defaults, if it has data */
	bool hears_all;	   /* and itself applies the filter of ranks and threads */

	/* @recording and @options outlive the state that this returns. */
	void *(*open)(const struct recording *recording, const struct view_options *options);
	void (*hear)(void *state, const struct track *track, const struct pmu_record *record);
	/* Frees @state. */
	struct table *(*finish)(void *state);

	/* Instead of those, for people, if the table would grow with the run.  It may be NULL. */
	void (*print)(FILE *out, struct recording *recording, const struct view_options *options);
};

extern const struct view view_profile, view_callers, view_callees, view_stacks, view_regions,
	view_marks, view_mpi, view_messages, view_sizes, view_late_senders, view_imbalance,
	view_heap, view_mem, view_functions, view_graph, view_paths, view_trace, view_left_out,
	view_sync, view_findings, view_dependencies, view_summary;

/* Ends with NULL.  The default is the first that may be, and has data. */
extern const struct view *const views[];

/* Reads @recording, and gives a table for each of @chosen.  An empty one has a note on why. */
void views_run(struct recording *recording, const struct view_options *options,
	       const struct view *const *chosen, struct table **tables, size_t nr);

/* The last step of that, for a caller that reads @recording itself. */
struct table *view_finish(const struct view *view, void *state, const struct recording *recording,
			  const struct view_options *options);

/* The place in @groupings of the one that @options ask for, or -1. */
int view_grouping(const struct view *view, const struct view_options *options);

#endif /* PFMON_VIEW_VIEW_H */
