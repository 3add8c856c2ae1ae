/* SPDX-License-Identifier: MIT */
/*
 * A lock for the hot paths.  Uncontended, it costs a fraction of a pthread
 * mutex, and it knows its owner, so that a signal handler cannot deadlock on it.
 * Zero is unlocked.  Its memory must never be freed.
 */
#ifndef PMUI_BASE_LOCK_H
#define PMUI_BASE_LOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct pmui_lock {
	void *owner; /* a thread pointer */
	uint32_t nr_waiters;
	uint32_t turn; /* the futex: it changes whenever a waiter should try again */
};

static inline bool pmui_lock_try(struct pmui_lock *lock)
{
	void *nobody = NULL;

	return __atomic_compare_exchange_n(&lock->owner, &nobody, __builtin_thread_pointer(), false,
					   __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

/* False, at once, if the calling thread holds it already. */
bool pmui_lock_take(struct pmui_lock *lock);

void pmui_lock_wake(struct pmui_lock *lock);

static inline void pmui_lock_release(struct pmui_lock *lock)
{
	__atomic_store_n(&lock->owner, NULL, __ATOMIC_SEQ_CST);
	if (__builtin_expect(__atomic_load_n(&lock->nr_waiters, __ATOMIC_SEQ_CST), 0))
		pmui_lock_wake(lock);
}

#endif
