// SPDX-License-Identifier: MIT
/* A join is ended by the thread that is joined, whose site is the function that it began in. */
#include <errno.h>

#include "runtime/sync/next.h"
#include "runtime/sync/site.h"
#include "runtime/sync/wait.h"

#define NR_LAUNCHES 1024
#define NR_STARTS   4096

/* A thread that has been created, and has yet to run.  Free while it has no routine. */
static struct launch {
	void *(*routine)(void *argument);
	void *argument;
} launches[NR_LAUNCHES];

/* By id, so a much later thread takes an earlier one's place. */
static struct start {
	pid_t tid;
	uintptr_t site;
} starts[NR_STARTS];

/* Its last call is a tail call, which leaves no frame on the program's stack. */
static void *start_thread(void *data)
{
	struct launch *launch = data, copy = *launch;
	pid_t tid = thread_id(pthread_self());
	struct start *start = &starts[tid % NR_STARTS];

	__atomic_store_n(&launch->routine, NULL, __ATOMIC_RELEASE);
	__atomic_store_n(&start->tid, tid, __ATOMIC_SEQ_CST);
	__atomic_store_n(&start->site, site_of_function(copy.routine), __ATOMIC_SEQ_CST);
	return copy.routine(copy.argument);
}

static uintptr_t start_site(pid_t tid)
{
	struct start *start = &starts[tid % NR_STARTS];
	uintptr_t site = __atomic_load_n(&start->site, __ATOMIC_SEQ_CST);

	return __atomic_load_n(&start->tid, __ATOMIC_SEQ_CST) == tid ? site : 0;
}

static struct launch *take_launch(void *(*routine)(void *))
{
	for (struct launch *launch = launches; launch < launches + NR_LAUNCHES; launch++) {
		void *(*none)(void *) = NULL;

		if (__atomic_compare_exchange_n(&launch->routine, &none, routine, false,
						__ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
			return launch;
	}
	return NULL;
}

EXPORT int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
			  void *(*start_routine)(void *), void *arg)
{
	struct launch *launch = take_launch(start_routine);
	int err;

	if (!launch)
		return NEXT(pthread_create)(newthread, attr, start_routine, arg);
	launch->argument = arg;
	err = NEXT(pthread_create)(newthread, attr, start_thread, launch);
	if (err)
		__atomic_store_n(&launch->routine, NULL, __ATOMIC_RELEASE);
	return err;
}

/* Returns the thread's id, which is 0 if there is nothing to wait for. */
static pid_t begin(struct wait *wait, pthread_t thread, uintptr_t caller)
{
	pid_t tid = thread ? thread_id(thread) : 0;

	if (tid)
		wait_begin(wait, PMU_WAIT_JOIN, thread, site_in_program(caller));
	return tid;
}

static int conclude(struct wait *wait, pid_t tid, int result)
{
	if (!result)
		wait->waker = (struct waker){ runtime_now(), start_site(tid), tid };
	wait->is_refused = result && result != ETIMEDOUT;
	return result;
}

#define JOIN(thread, call)                                                   \
	({                                                                   \
		struct wait wait __attribute__((cleanup(wait_end))) = { 0 }; \
		pid_t tid = begin(&wait, thread, CALLER);                    \
                                                                             \
		conclude(&wait, tid, call);                                  \
	})

EXPORT int pthread_join(pthread_t th, void **thread_return)
{
	return JOIN(th, NEXT(pthread_join)(th, thread_return));
}

EXPORT int pthread_timedjoin_np(pthread_t th, void **thread_return, const struct timespec *abstime)
{
	return JOIN(th, NEXT(pthread_timedjoin_np)(th, thread_return, abstime));
}

EXPORT int pthread_clockjoin_np(pthread_t th, void **thread_return, clockid_t clockid,
				const struct timespec *abstime)
{
	return JOIN(th, NEXT(pthread_clockjoin_np)(th, thread_return, clockid, abstime));
}

EXPORT int thrd_join(thrd_t thr, int *res)
{
	return JOIN(thr, NEXT(thrd_join)(thr, res));
}
