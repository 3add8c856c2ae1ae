/* SPDX-License-Identifier: MIT */
/* Follows the heap beside the calls: how large it is, and what each call leaves on it. */
#ifndef PFMON_VIEW_TRACED_MEMORY_H
#define PFMON_VIEW_TRACED_MEMORY_H

#include "model/notes.h"
#include "model/part.h"

enum leaks_by {
	LEAKS_BY_TYPE, /* and by site, where the type is not known */
	LEAKS_BY_SITE,
	LEAKS_IGNORED,
};

struct leak {
	const char *origin; /* a type's name, or "at" and a site */
	uint64_t blocks;
	uint64_t bytes;
};

/* Why a site has no line goes into @notes. */
struct memory *memory_new(enum leaks_by by, struct notes *notes);
void memory_free(struct memory *memory);

/* For a listener. */
void memory_hear(void *data, const struct track *track, const struct pmu_record *record);

/* Whether anything has been allocated so far. */
bool memory_was_heard(const struct memory *memory);

/* The bytes that are alive in @thread's process. */
uint64_t memory_total(struct memory *memory, const struct thread *thread);

/* These bracket each call of @track. */
void memory_enter(struct memory *memory, const struct track *track);

/* Gives what the call and its callees have left, the largest first, until it is called again. */
const GArray *memory_leave(struct memory *memory, const struct track *track);

#endif /* PFMON_VIEW_TRACED_MEMORY_H */
