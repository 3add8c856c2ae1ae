/* SPDX-License-Identifier: MIT */
/* Turns records into slices, instants and flows, so that a format need not know the kinds of record. */
#ifndef PFMON_VIEW_TIMELINE_H
#define PFMON_VIEW_TIMELINE_H

#include "view/mpi/call.h"
#include "view/sync/wait.h"

struct slice {
	const struct track *track;
	const char *category;
	const char *name;
	uint64_t begin_ns;
	uint64_t end_ns;
	guint depth;			 /* how many were open when it began */
	bool is_unfinished;		 /* it ends with its track */
	bool overlaps;			 /* it ends with another still open inside */
	const struct pmu_count *counts;	 /* of the track's events; NULL if it is unfinished */
	const struct mpi_call *call;	 /* NULL unless it is MPI's */
	const struct function *function; /* NULL unless it is a traced call */
	const char *instance; /* that such a call ran on, until the next slice; or NULL */
	const struct wait
		*wait; /* NULL unless its category is "wait".  It has no counts or depth */
};

/* For a format that shows it as the innermost slice. */
static inline struct slice slice_of_off_cpu(const struct off_cpu *off_cpu)
{
	return (struct slice){ .track = off_cpu->track,
			       .category = "off-cpu",
			       .name = off_cpu->was_preempted ? "preempted" : "asleep",
			       .begin_ns = off_cpu->begin_ns,
			       .end_ns = off_cpu->end_ns,
			       .depth = G_MAXUINT };
}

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

/* One end of a message. */
struct flow {
	const struct track *track;
	const struct message *message;
	bool is_send;
	bool is_whole; /* the other end comes too, or has come */
};

/*
 * A slice comes when it ends, and whole, if any of it lies within the filter's times.
 * An MPI call's flows come before any other call of its track.  Waits come at the end of
 * their file, when their wakers are known.
 */
struct timeline_sink {
	void (*slice)(void *data, const struct slice *slice);
	void (*instant)(void *data, const struct instant *instant);
	void (*flow)(void *data, const struct flow *flow);
	void *data;
	/* It may be NULL.  Such a stretch has no depth, since its track is another. */
	void (*off_cpu)(void *data, const struct off_cpu *off_cpu);
};

struct timeline *timeline_new(const struct recording *recording, const struct view_options *options,
			      const struct timeline_sink *sink);
void timeline_free(struct timeline *timeline);

/* For a listener. */
void timeline_hear(void *data, const struct track *track, const struct pmu_record *record);

#endif /* PFMON_VIEW_TIMELINE_H */
