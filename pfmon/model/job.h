/* SPDX-License-Identifier: MIT */
/* The ranks of one MPI run, and the steps that make one timeline of them, in their order. */
#ifndef PFMON_MODEL_JOB_H
#define PFMON_MODEL_JOB_H

#include "model/notes.h"
#include "model/part.h"

struct job {
	struct part **parts; /* by rank; their indices are consecutive */
	guint nr_parts;
	struct notes *notes;
};

/* Names the ranks that are missing, logged nothing or ended inside a call. */
void job_note_ranks(const struct job *job);

/* Moves the parts, which are lined up by their dates, to where their clocks put them. */
void job_align(const struct job *job);

/* Pairs sends with receives.  @nr_messages gives the ids. */
void job_match(const struct job *job, uint64_t *nr_messages);

/* Shifts times forward until no message arrives before it was sent, or else unpairs it. */
void job_order(const struct job *job);

#endif /* PFMON_MODEL_JOB_H */
