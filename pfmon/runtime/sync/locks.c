// SPDX-License-Identifier: MIT
/*
 * Mutexes, read-write locks and semaphores.  Each is tried first, and only a failure begins a
 * wait.  That is ended by the last release before the waiter has its turn.
 */
#include <errno.h>
#include <limits.h>

#include "runtime/sync/locks.h"
#include "runtime/sync/next.h"

/* glibc's owner of a robust mutex that cannot be recovered. */
#define NOT_RECOVERABLE (INT_MAX - 1)

struct lock_wait {
	struct wait wait;
	uintptr_t key;
};

static void begin(struct lock_wait *self, enum pmu_wait_kind kind, const void *lock,
		  uintptr_t caller)
{
	self->wait.begin_ns = runtime_now();
	board_watch(self->key);
	wait_begin(&self->wait, kind, (uintptr_t)lock, site_in_program(caller));
}

static void conclude(struct lock_wait *self, int err)
{
	if (!err)
		self->wait.waker = board_read(self->key, self->wait.begin_ns);
	self->wait.is_refused = err && err != ETIMEDOUT && err != EINTR && err != EOWNERDEAD;
}

static void end(struct lock_wait *self)
{
	board_unwatch(self->key);
	wait_end(&self->wait);
}

static int pthread_error(int result)
{
	return result;
}

static int sem_error(int result)
{
	return result ? errno : 0;
}

static int mtx_error(int result)
{
	return result == thrd_success ? 0 : result == thrd_timedout ? ETIMEDOUT : EINVAL;
}

/* Gives the result of @call, which waits for a release of @watched. */
#define WAIT(kind, lock, watched, error_of, call)                                        \
	({                                                                               \
		struct lock_wait self                                                    \
			__attribute__((cleanup(end))) = { .key = (uintptr_t)(watched) }; \
		int outcome;                                                             \
                                                                                         \
		begin(&self, kind, lock, CALLER);                                        \
		outcome = (call);                                                        \
		conclude(&self, error_of(outcome));                                      \
		outcome;                                                                 \
	})

/* A bad one may be refused even though the lock is free, so that is not tried. */
static bool is_deadline(clockid_t clock, const struct timespec *time)
{
	return (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC) && time &&
	       time->tv_nsec >= 0 && time->tv_nsec < 1000000000;
}

/* To try one that is not recoverable would leave it locked, and hang the next caller. */
static int try_mutex(pthread_mutex_t *mutex)
{
	if (__atomic_load_n(&mutex->__data.__owner, __ATOMIC_RELAXED) == NOT_RECOVERABLE)
		return EBUSY;
	return pthread_mutex_trylock(mutex);
}

#define LOCK(kind, lock, watched, attempt, call)                                         \
	({                                                                               \
		int tried = (attempt);                                                   \
                                                                                         \
		tried == EBUSY ? WAIT(kind, lock, watched, pthread_error, call) : tried; \
	})

#define LOCK_MUTEX(mutex, call) LOCK(PMU_WAIT_MUTEX, mutex, mutex, try_mutex(mutex), call)

EXPORT int pthread_mutex_lock(pthread_mutex_t *mutex)
{
	return LOCK_MUTEX(mutex, NEXT(pthread_mutex_lock)(mutex));
}

EXPORT int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *abstime)
{
	return LOCK_MUTEX(mutex, NEXT(pthread_mutex_timedlock)(mutex, abstime));
}

EXPORT int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clockid,
				   const struct timespec *abstime)
{
	if (!is_deadline(clockid, abstime))
		return NEXT(pthread_mutex_clocklock)(mutex, clockid, abstime);
	return LOCK_MUTEX(mutex, NEXT(pthread_mutex_clocklock)(mutex, clockid, abstime));
}

EXPORT int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
	lock_announce_release(mutex, CALLER);
	return NEXT(pthread_mutex_unlock)(mutex);
}

EXPORT int mtx_lock(mtx_t *mutex)
{
	if (mtx_trylock(mutex) == thrd_success)
		return thrd_success;
	return WAIT(PMU_WAIT_MUTEX, mutex, mutex, mtx_error, NEXT(mtx_lock)(mutex));
}

EXPORT int mtx_timedlock(mtx_t *mutex, const struct timespec *time_point)
{
	if (mtx_trylock(mutex) == thrd_success)
		return thrd_success;
	return WAIT(PMU_WAIT_MUTEX, mutex, mutex, mtx_error,
		    NEXT(mtx_timedlock)(mutex, time_point));
}

EXPORT int mtx_unlock(mtx_t *mutex)
{
	lock_announce_release(mutex, CALLER);
	return NEXT(mtx_unlock)(mutex);
}

/* A reader is never let in by another reader, so it watches a key that only writers release. */
static const void *writers_key(const pthread_rwlock_t *rwlock)
{
	return (const char *)rwlock + 1;
}

#define LOCK_TO_READ(rwlock, call) \
	LOCK(PMU_WAIT_RWLOCK, rwlock, writers_key(rwlock), pthread_rwlock_tryrdlock(rwlock), call)
#define LOCK_TO_WRITE(rwlock, call) \
	LOCK(PMU_WAIT_RWLOCK, rwlock, rwlock, pthread_rwlock_trywrlock(rwlock), call)

EXPORT int pthread_rwlock_rdlock(pthread_rwlock_t *rwlock)
{
	return LOCK_TO_READ(rwlock, NEXT(pthread_rwlock_rdlock)(rwlock));
}

EXPORT int pthread_rwlock_timedrdlock(pthread_rwlock_t *rwlock, const struct timespec *abstime)
{
	if (!is_deadline(CLOCK_REALTIME, abstime))
		return NEXT(pthread_rwlock_timedrdlock)(rwlock, abstime);
	return LOCK_TO_READ(rwlock, NEXT(pthread_rwlock_timedrdlock)(rwlock, abstime));
}

EXPORT int pthread_rwlock_clockrdlock(pthread_rwlock_t *rwlock, clockid_t clockid,
				      const struct timespec *abstime)
{
	if (!is_deadline(clockid, abstime))
		return NEXT(pthread_rwlock_clockrdlock)(rwlock, clockid, abstime);
	return LOCK_TO_READ(rwlock, NEXT(pthread_rwlock_clockrdlock)(rwlock, clockid, abstime));
}

EXPORT int pthread_rwlock_wrlock(pthread_rwlock_t *rwlock)
{
	return LOCK_TO_WRITE(rwlock, NEXT(pthread_rwlock_wrlock)(rwlock));
}

EXPORT int pthread_rwlock_timedwrlock(pthread_rwlock_t *rwlock, const struct timespec *abstime)
{
	if (!is_deadline(CLOCK_REALTIME, abstime))
		return NEXT(pthread_rwlock_timedwrlock)(rwlock, abstime);
	return LOCK_TO_WRITE(rwlock, NEXT(pthread_rwlock_timedwrlock)(rwlock, abstime));
}

EXPORT int pthread_rwlock_clockwrlock(pthread_rwlock_t *rwlock, clockid_t clockid,
				      const struct timespec *abstime)
{
	if (!is_deadline(clockid, abstime))
		return NEXT(pthread_rwlock_clockwrlock)(rwlock, clockid, abstime);
	return LOCK_TO_WRITE(rwlock, NEXT(pthread_rwlock_clockwrlock)(rwlock, clockid, abstime));
}

EXPORT int pthread_rwlock_unlock(pthread_rwlock_t *rwlock)
{
	if (__atomic_load_n(&rwlock->__data.__cur_writer, __ATOMIC_RELAXED))
		lock_announce_release(writers_key(rwlock), CALLER);
	lock_announce_release(rwlock, CALLER);
	return NEXT(pthread_rwlock_unlock)(rwlock);
}

static bool try_semaphore(sem_t *sem)
{
	int saved_errno = errno;
	bool is_taken = !sem_trywait(sem);

	errno = saved_errno;
	return is_taken;
}

#define TAKE(sem, call) \
	(try_semaphore(sem) ? 0 : WAIT(PMU_WAIT_SEMAPHORE, sem, sem, sem_error, call))

/* In glibc, the first two act on a cancellation even if they need not wait. */
EXPORT int sem_wait(sem_t *sem)
{
	pthread_testcancel();
	return TAKE(sem, NEXT(sem_wait)(sem));
}

EXPORT int sem_timedwait(sem_t *sem, const struct timespec *abstime)
{
	if (!is_deadline(CLOCK_REALTIME, abstime))
		return NEXT(sem_timedwait)(sem, abstime);
	pthread_testcancel();
	return TAKE(sem, NEXT(sem_timedwait)(sem, abstime));
}

EXPORT int sem_clockwait(sem_t *sem, clockid_t clock, const struct timespec *abstime)
{
	if (!is_deadline(clock, abstime))
		return NEXT(sem_clockwait)(sem, clock, abstime);
	return TAKE(sem, NEXT(sem_clockwait)(sem, clock, abstime));
}

EXPORT int sem_post(sem_t *sem)
{
	lock_announce_release(sem, CALLER);
	return NEXT(sem_post)(sem);
}
