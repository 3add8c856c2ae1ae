/* SPDX-License-Identifier: MIT */
/*
 * Where a thread that releases an object leaves word for those that wait for it.  Objects
 * share notices by hash, so word can be lost, but is never taken for another object's.
 * No locks: signal handlers post semaphores.
 */
#ifndef PFMON_RUNTIME_SYNC_BOARD_H
#define PFMON_RUNTIME_SYNC_BOARD_H

#include "base/hash.h"
#include "runtime/sync/wait.h"

#define BOARD_BITS 10

struct notice {
	unsigned int nr_watchers;
	unsigned int sequence; /* odd while the rest is being written */
	uintptr_t key;
	struct waker waker;
} __attribute__((aligned(64)));

extern struct notice board[1 << BOARD_BITS] __attribute__((visibility("hidden")));

static inline struct notice *board_notice(uintptr_t key)
{
	return &board[hash_index(key, BOARD_BITS)];
}

/* All that an uncontended release pays for. */
static inline bool board_is_watched(uintptr_t key)
{
	return __builtin_expect(__atomic_load_n(&board_notice(key)->nr_watchers, __ATOMIC_RELAXED),
				0);
}

static inline void board_watch(uintptr_t key)
{
	__atomic_add_fetch(&board_notice(key)->nr_watchers, 1, __ATOMIC_SEQ_CST);
}

static inline void board_unwatch(uintptr_t key)
{
	__atomic_sub_fetch(&board_notice(key)->nr_watchers, 1, __ATOMIC_RELAXED);
}

/* The calling thread is about to release @key, at @site. */
void board_post(uintptr_t key, uintptr_t site);

/* Who has last released @key, if that was at @since_ns or later. */
struct waker board_read(uintptr_t key, uint64_t since_ns);

#endif /* PFMON_RUNTIME_SYNC_BOARD_H */
