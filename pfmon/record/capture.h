/* SPDX-License-Identifier: MIT */
/* What the sources of one recording share. */
#ifndef PFMON_RECORD_CAPTURE_H
#define PFMON_RECORD_CAPTURE_H

#include "record/config.h"
#include "record/tasks.h"

struct capture {
	const struct record_config *config;
	struct count_config count;    /* a shallow copy, which sources amend as they prepare */
	void *states[NR_SOURCES];     /* each source's own */
	uint64_t amounts[NR_SOURCES]; /* how much each has recorded, for the summary */
	uint64_t nr_dropped;	      /* records that the program could not write */
	uint64_t nr_ranks;	      /* in MPI_COMM_WORLD; 0 until the command has told */

	/* These are there once the run begins. */
	pid_t pid; /* the command's, or 0 */
	struct pmu_session *session;
	GArray *event_ids; /* of the session's events, as uint64_t */
	struct journal *journal;
	struct catalog *catalog;
	struct code *code;
	struct tasks *tasks;
	struct homes *homes; /* NULL unless memory is watched */
};

#endif /* PFMON_RECORD_CAPTURE_H */
