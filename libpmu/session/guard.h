/* SPDX-License-Identifier: MIT */
/* Each public call on a session enters it first, and leaves it last. */
#ifndef PMUI_SESSION_GUARD_H
#define PMUI_SESSION_GUARD_H

#include "session/session.h"

extern struct pmui_pool pmui_sessions;

/* Not NULL, closed or inherited.  Enough for what never changes after the open. */
static inline bool pmui_session_is_live(const struct pmu_session *session)
{
	return pmui_handle_is_live(session);
}

/* The same, with an error and its message. */
static inline int pmui_session_check(const struct pmu_session *session)
{
	return pmui_handle_check(&pmui_sessions, session);
}

/* The lock is no part of a session's value. */
static inline struct pmui_lock *pmui_session_lock(const struct pmu_session *session)
{
	return (struct pmui_lock *)&session->handle.lock;
}

static inline void pmui_session_leave(const struct pmu_session *session)
{
	pmui_lock_release(pmui_session_lock(session));
}

int pmui_session_enter_slowly(const struct pmu_session *session) __attribute__((cold));

/* Locks a live session.  After -EFAULT, -EBADF, -ECHILD or -EDEADLK, do not leave it. */
static inline int pmui_session_enter(const struct pmu_session *session)
{
	if (pmui_session_is_live(session) && pmui_lock_try(pmui_session_lock(session))) {
		if (pmui_session_is_live(session))
			return 0;
		pmui_session_leave(session);
	}
	return pmui_session_enter_slowly(session);
}

/* Takes the lock of a session, even an inherited one; or -EBADF or -EDEADLK. */
int pmui_session_seize(const struct pmu_session *session);

/* A new session, which has been entered. */
int pmui_session_create(struct pmu_session **session);

#endif
