/* SPDX-License-Identifier: MIT */
#ifndef PFMON_RUNTIME_SYNC_LOCKS_H
#define PFMON_RUNTIME_SYNC_LOCKS_H

#include "runtime/sync/board.h"
#include "runtime/sync/site.h"

/* Just before @lock is released. */
static inline void lock_announce_release(const void *lock, uintptr_t caller)
{
	if (board_is_watched((uintptr_t)lock))
		board_post((uintptr_t)lock, site_in_program(caller));
}

#endif /* PFMON_RUNTIME_SYNC_LOCKS_H */
