/* SPDX-License-Identifier: MIT */
/* The threads of an OpenMP parallel region, and their waits at its barriers. */
#ifndef PFMON_RUNTIME_SYNC_TEAM_H
#define PFMON_RUNTIME_SYNC_TEAM_H

#include "runtime/sync/gomp.h"
#include "runtime/sync/wait.h"

/* A thread's part in its innermost team. */
struct member {
	const struct team *team; /* it has ended, unless the thread is running its code */
	unsigned int nr_barriers;
	bool is_alone;
	bool is_waiting;
	uintptr_t site; /* of the barrier */
	uintptr_t object;
	struct wait wait;
};

/* On its master's stack. */
struct team {
	void *reductions; /* libgomp may look for these at the start of a region's data */
	gomp_body *body;
	void *data;
	uintptr_t site;
	struct gomp gomp;
	struct member outer; /* the master's */
};

/* Between these two, the master has libgomp call team_run(@team) in place of @body(@data). */
void team_begin(struct team *team, gomp_body *body, void *data, uintptr_t caller);
void team_end(struct team *team);
void team_run(void *data);

/* The libgomp of the calling thread's team; or else that of the code at @address, in @spare. */
const struct gomp *team_gomp(struct gomp *spare, uintptr_t address);

/* Around a barrier inside a region. */
void team_arrive(uintptr_t caller);
void team_depart(void);

/* Threads run tasks while they are at a barrier, and that is not waiting. */
void team_run_task(gomp_body *body, void *data);

#endif /* PFMON_RUNTIME_SYNC_TEAM_H */
