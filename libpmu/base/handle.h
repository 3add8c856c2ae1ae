/* SPDX-License-Identifier: MIT */
/*
 * The objects that callers hold.  Their memory is never freed, and is reused
 * late and only for the same kind, so a stale pointer is always safe to examine.
 */
#ifndef PMUI_BASE_HANDLE_H
#define PMUI_BASE_HANDLE_H

#include "base/lock.h"

/* So many others of its kind are retired before a handle is reused. */
#define PMUI_HANDLE_QUARANTINE 64

enum pmui_handle_state {
	PMUI_HANDLE_RETIRED,
	PMUI_HANDLE_LIVE,
	PMUI_HANDLE_INHERITED, /* it is the parent's, and can only be closed */
};

/* Each such object opens with this. */
struct pmui_handle {
	uint32_t state;
	struct pmui_lock lock;
	bool is_held_for_fork;
	uint64_t generation; /* tells apart the objects that have had this memory */
	struct pmui_handle *next;
	struct pmui_handle *next_retired;
	struct pmui_handle *next_in_fork;
};

struct pmui_pool {
	const char *noun;  /* for messages: "session" */
	const char *ended; /* likewise: "closed" */
	size_t size;
	struct pmui_handle *all;
	struct pmui_handle *oldest_retired;
	struct pmui_handle *newest_retired;
	size_t nr_retired;
};

/* Live, and zero after its handle; or NULL. */
void *pmui_handle_create(struct pmui_pool *pool);

/* Makes it stale.  Of several callers only one succeeds, and that one must recycle it. */
int pmui_handle_retire(const struct pmui_pool *pool, void *object);
void pmui_handle_recycle(struct pmui_pool *pool, void *object);

static inline bool pmui_handle_is_live(const void *object)
{
	const struct pmui_handle *handle = object;

	return handle && __atomic_load_n(&handle->state, __ATOMIC_RELAXED) == PMUI_HANDLE_LIVE;
}

static inline bool pmui_handle_is_retired(const struct pmui_handle *handle)
{
	return __atomic_load_n(&handle->state, __ATOMIC_ACQUIRE) == PMUI_HANDLE_RETIRED;
}

/* -EBADF, with its message. */
int pmui_fail_retired(const struct pmui_pool *pool);

/* 0 if it is live; otherwise -EFAULT, -EBADF or -ECHILD. */
int pmui_handle_check(const struct pmui_pool *pool, const void *object);

#endif
