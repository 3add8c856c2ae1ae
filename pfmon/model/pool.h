/* SPDX-License-Identifier: MIT */
/* Owns a recording's objects, and makes one of those that are alike. */
#ifndef PFMON_MODEL_POOL_H
#define PFMON_MODEL_POOL_H

#include "model/objects.h"

enum pool_kind {
	POOL_NAMES,
	POOL_EVENTS,
	POOL_MODULES,
	POOL_FUNCTIONS,
	POOL_LOCATIONS,
	POOL_STACKS,
	POOL_THREADS,
	POOL_COMMUNICATORS,
	POOL_PROBES,
	POOL_AREAS,
	NR_POOL_KINDS
};

struct pool *pool_new(void);
void pool_free(struct pool *pool);

/* Equal texts get the same address. */
const char *pool_text(struct pool *pool, const char *text);

/* A copy that lasts as long as the pool. */
void *pool_copy(struct pool *pool, const void *data, size_t size);

/* The one object that is like @object, whose texts must be the pool's. */
void *pool_intern(struct pool *pool, enum pool_kind kind, const void *object);

/* By index. */
const GPtrArray *pool_objects(const struct pool *pool, enum pool_kind kind);

/* No two tracks are alike. */
struct track *pool_new_track(struct pool *pool, const struct thread *thread, guint nr_events);

#endif /* PFMON_MODEL_POOL_H */
