/* SPDX-License-Identifier: MIT */
/* Logs the calling thread's waits.  Nothing here changes errno, or is a cancellation point. */
#ifndef PFMON_RUNTIME_SYNC_WAIT_H
#define PFMON_RUNTIME_SYNC_WAIT_H

#include <pthread.h>
#include <stdbool.h>

#include <pmu/record.h>

#include "runtime/base/thread.h"

/* A thread that has let another go on.  All zeroes if none is known to have. */
struct waker {
	uint64_t time_ns;
	uintptr_t site;
	pid_t tid;
};

struct wait {
	uint64_t begin_ns;
	struct waker waker;
	bool is_logged;
	bool is_refused; /* the call was in error, and did not wait */
};

/* With no system call.  0 once the thread has exited. */
pid_t thread_id(pthread_t thread);

/* The calling thread, as of now. */
struct waker waker_here(uintptr_t site);

/* Takes the time, unless @wait has one.  The beginning is logged, so that a deadlock shows. */
void wait_begin(struct wait *wait, enum pmu_wait_kind kind, uintptr_t object, uintptr_t site);

/* As a variable's cleanup, it also runs when the thread is cancelled. */
void wait_end(struct wait *wait);

/* The same, for every thread that waits at the end of the OpenMP region @team. */
void wait_end_team(struct wait *wait, uintptr_t team);

#endif /* PFMON_RUNTIME_SYNC_WAIT_H */
