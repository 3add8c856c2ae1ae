/* SPDX-License-Identifier: MIT */
/*
 * The threads that wait for each condition and barrier.  These may be signalled or reached
 * again before a waiter runs, so the latest to have done that need not be who woke it.
 */
#ifndef PFMON_RUNTIME_SYNC_QUEUE_H
#define PFMON_RUNTIME_SYNC_QUEUE_H

#include <sys/queue.h>

#include "runtime/sync/wait.h"

/* On its thread's stack.  Until it leaves, its queue's lock guards @wait.waker. */
struct waiter {
	struct wait wait;
	const void *object;
	struct waker arrival;
	bool is_woken; /* set by its thread, if the call has succeeded */
	TAILQ_ENTRY(waiter) link;
};

/* Begins the wait. */
void queue_join(struct waiter *waiter, enum pmu_wait_kind kind, const void *object,
		uintptr_t caller);

/* The calling thread is about to wake one waiter of @condition, or all. */
void queue_signal(const void *condition, bool is_for_all, uintptr_t caller);

/* These end the wait. */
void queue_leave_condition(struct waiter *waiter);
void queue_leave_barrier(struct waiter *waiter);

#endif /* PFMON_RUNTIME_SYNC_QUEUE_H */
