// SPDX-License-Identifier: MIT
/* Keeps sessions safe from other threads, from signal handlers and from fork(). */
#include <pthread.h>

#include "base/error.h"
#include "session/guard.h"

struct pmui_pool pmui_sessions = {
	.noun = "session",
	.ended = "closed",
	.size = sizeof(struct pmu_session),
};

/* Keeps new sessions out while fork() holds the others.  Taken before any of their locks. */
static pthread_mutex_t creation = PTHREAD_MUTEX_INITIALIZER;
/* The sessions that were in use when fork() began.  Under creation. */
static struct pmui_handle *in_fork;

int pmui_session_seize(const struct pmu_session *session)
{
	/* fork() passes over a closed session, so a child would find its lock held for good. */
	if (pmui_handle_is_retired(&session->handle))
		return pmui_fail_retired(&pmui_sessions);
	if (pmui_lock_take(pmui_session_lock(session)))
		return 0;
	return pmui_fail(-EDEADLK, "a signal handler has interrupted another call on this session");
}

int pmui_session_enter_slowly(const struct pmu_session *session)
{
	int err = session ? pmui_session_seize(session) : pmui_fail_null("session");

	if (err)
		return err;
	err = pmui_session_check(session);
	if (err)
		pmui_session_leave(session);
	return err;
}

int pmui_session_create(struct pmu_session **session)
{
	pthread_mutex_lock(&creation);
	*session = pmui_handle_create(&pmui_sessions);
	if (*session)
		pmui_lock_take(pmui_session_lock(*session));
	pthread_mutex_unlock(&creation);
	return *session ? 0 : pmui_fail_memory();
}

/* A session that is being closed is retired first, but still locked. */
static bool is_in_use(const struct pmui_handle *handle)
{
	return !pmui_handle_is_retired(handle) ||
	       __atomic_load_n(&handle->lock.owner, __ATOMIC_ACQUIRE);
}

/*
 * Only this handler looks at closed sessions.  After the fork each would cost a page
 * fault, which may be counted; even a read does, where the kernel keeps the access flag.
 */
static void hold_all(void)
{
	pthread_mutex_lock(&creation);
	in_fork = NULL;
	for (struct pmui_handle *handle = pmui_sessions.all; handle; handle = handle->next) {
		if (!is_in_use(handle))
			continue;
		handle->is_held_for_fork = pmui_lock_take(&handle->lock);
		handle->next_in_fork = in_fork;
		in_fork = handle;
	}
}

static void release_all(void)
{
	for (struct pmui_handle *handle = in_fork; handle; handle = handle->next_in_fork)
		if (handle->is_held_for_fork)
			pmui_lock_release(&handle->lock);
	pthread_mutex_unlock(&creation);
}

/*
 * The child's descriptors would keep the parent's counters taken, and by the
 * time that it closes the session, their numbers may mean something else.
 */
static void disown(struct pmu_session *session)
{
	session->handle.state = PMUI_HANDLE_INHERITED;
	/* Otherwise a signal handler has forked, and the call that it interrupted needs them. */
	if (session->handle.is_held_for_fork)
		pmui_session_close_descriptors(session);
}

static void disown_all(void)
{
	for (struct pmui_handle *handle = in_fork; handle; handle = handle->next_in_fork) {
		handle->lock.nr_waiters = 0;
		if (pmui_handle_is_live(handle))
			disown((struct pmu_session *)handle);
	}
	release_all();
}

__attribute__((constructor(102))) static void watch_forks(void)
{
	pthread_atfork(hold_all, release_all, disown_all);
}
