/* SPDX-License-Identifier: MIT */
/* The functions that the hooks stand in for. */
#ifndef PFMON_RUNTIME_SYNC_NEXT_H
#define PFMON_RUNTIME_SYNC_NEXT_H

#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

#include "runtime/base/export.h"

/* clang-format off */
#define FOR_EACH_NEXT(X)                                                                       \
	X(pthread_mutex_lock) X(pthread_mutex_timedlock) X(pthread_mutex_clocklock)            \
	X(pthread_mutex_unlock)                                                                \
	X(pthread_rwlock_rdlock) X(pthread_rwlock_timedrdlock) X(pthread_rwlock_clockrdlock)   \
	X(pthread_rwlock_wrlock) X(pthread_rwlock_timedwrlock) X(pthread_rwlock_clockwrlock)   \
	X(pthread_rwlock_unlock)                                                               \
	X(sem_wait) X(sem_timedwait) X(sem_clockwait) X(sem_post)                              \
	X(pthread_cond_wait) X(pthread_cond_timedwait) X(pthread_cond_clockwait)               \
	X(pthread_cond_signal) X(pthread_cond_broadcast)                                       \
	X(pthread_barrier_wait)                                                                \
	X(pthread_create) X(pthread_join) X(pthread_timedjoin_np) X(pthread_clockjoin_np)      \
	X(mtx_lock) X(mtx_timedlock) X(mtx_unlock)                                             \
	X(cnd_wait) X(cnd_timedwait) X(cnd_signal) X(cnd_broadcast)                            \
	X(thrd_join)
/* clang-format on */

#define NEXT_INDEX(function) NEXT_##function,
enum next_index {
	FOR_EACH_NEXT(NEXT_INDEX) NR_NEXT
};

extern void *next_functions[NR_NEXT] __attribute__((visibility("hidden")));

void *next_find(enum next_index index);

/* Another library's constructor may get here before ours. */
static inline void *next_function(enum next_index index)
{
	return __atomic_load_n(&next_functions[index], __ATOMIC_RELAXED) ?: next_find(index);
}

#define NEXT(function) ((__typeof__(function) *)next_function(NEXT_##function))

#endif /* PFMON_RUNTIME_SYNC_NEXT_H */
