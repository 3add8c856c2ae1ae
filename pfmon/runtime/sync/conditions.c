// SPDX-License-Identifier: MIT
/* Conditions and barriers. */
#include <errno.h>

#include "runtime/sync/locks.h"
#include "runtime/sync/next.h"
#include "runtime/sync/queue.h"

#ifdef __x86_64__
#define NEW_CONDITIONS_ONLY(name) __asm__(".symver " #name ", " #name "@@@GLIBC_2.3.2")
NEW_CONDITIONS_ONLY(pthread_cond_wait);
NEW_CONDITIONS_ONLY(pthread_cond_timedwait);
NEW_CONDITIONS_ONLY(pthread_cond_signal);
NEW_CONDITIONS_ONLY(pthread_cond_broadcast);
#endif

/* Gives the result of @call, which releases @mutex, and gives 0 if it is woken. */
#define WAIT(cond, mutex, timed_out, call)                                                         \
	({                                                                                         \
		struct waiter self __attribute__((cleanup(queue_leave_condition)));                \
		int outcome;                                                                       \
                                                                                                   \
		queue_join(&self, PMU_WAIT_CONDITION, cond, CALLER);                               \
		lock_announce_release(mutex, CALLER);                                              \
		outcome = (call);                                                                  \
		self.is_woken = !outcome;                                                          \
		self.wait.is_refused = outcome && outcome != (timed_out) && outcome != EOWNERDEAD; \
		outcome;                                                                           \
	})

EXPORT int pthread_cond_wait(pthread_cond_t *cond, pthread_mutex_t *mutex)
{
	return WAIT(cond, mutex, ETIMEDOUT, NEXT(pthread_cond_wait)(cond, mutex));
}

EXPORT int pthread_cond_timedwait(pthread_cond_t *cond, pthread_mutex_t *mutex,
				  const struct timespec *abstime)
{
	return WAIT(cond, mutex, ETIMEDOUT, NEXT(pthread_cond_timedwait)(cond, mutex, abstime));
}

EXPORT int pthread_cond_clockwait(pthread_cond_t *cond, pthread_mutex_t *mutex, clockid_t clock_id,
				  const struct timespec *abstime)
{
	return WAIT(cond, mutex, ETIMEDOUT,
		    NEXT(pthread_cond_clockwait)(cond, mutex, clock_id, abstime));
}

EXPORT int pthread_cond_signal(pthread_cond_t *cond)
{
	queue_signal(cond, false, CALLER);
	return NEXT(pthread_cond_signal)(cond);
}

EXPORT int pthread_cond_broadcast(pthread_cond_t *cond)
{
	queue_signal(cond, true, CALLER);
	return NEXT(pthread_cond_broadcast)(cond);
}

EXPORT int cnd_wait(cnd_t *cond, mtx_t *mutex)
{
	return WAIT(cond, mutex, thrd_timedout, NEXT(cnd_wait)(cond, mutex));
}

EXPORT int cnd_timedwait(cnd_t *cond, mtx_t *mutex, const struct timespec *time_point)
{
	return WAIT(cond, mutex, thrd_timedout, NEXT(cnd_timedwait)(cond, mutex, time_point));
}

EXPORT int cnd_signal(cnd_t *cond)
{
	queue_signal(cond, false, CALLER);
	return NEXT(cnd_signal)(cond);
}

EXPORT int cnd_broadcast(cnd_t *cond)
{
	queue_signal(cond, true, CALLER);
	return NEXT(cnd_broadcast)(cond);
}

EXPORT int pthread_barrier_wait(pthread_barrier_t *barrier)
{
	struct waiter self __attribute__((cleanup(queue_leave_barrier)));

	queue_join(&self, PMU_WAIT_BARRIER, barrier, CALLER);
	return NEXT(pthread_barrier_wait)(barrier);
}
