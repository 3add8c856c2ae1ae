/* SPDX-License-Identifier: MIT */
/* An MPI communicator: one object for all of its members' files. */
#ifndef PFMON_MODEL_COMMUNICATOR_H
#define PFMON_MODEL_COMMUNICATOR_H

#include "model/objects.h"

/* Every rank is below this. */
#define MAX_RANKS (1 << 22)

#define NO_RANK (-1)

struct rank_run {
	int first;
	int length;
	int stride;
};

struct communicator {
	guint index;
	guint size;	  /* of both sides, in an intercommunicator; 0 in the unknown one */
	guint nr_local;	  /* 0, or how many members, the first, are one side of such a one */
	guint nr_runs;	  /* members are kept as runs, since there may be millions */
	const char *name; /* "" if it has none */
	const struct rank_run *runs;

	/* What tells it from others. */
	uint64_t job;
	uint64_t key;
	int64_t lowest_member;
};

/* The world rank of its @nth member, or NO_RANK. */
int communicator_member(const struct communicator *communicator, guint nth);

/* Which of its members @world_rank is, or NO_RANK. */
int communicator_place(const struct communicator *communicator, int world_rank);

struct pool;

/* For part.c.  Members from the first impossible one on are left out. */
struct communicator *communicator_define(struct pool *pool, uint64_t job,
					 const struct pmu_record *record);

#endif /* PFMON_MODEL_COMMUNICATOR_H */
