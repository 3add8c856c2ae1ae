/* SPDX-License-Identifier: MIT */
/*
 * The shortcut by which a thread reads a session that it opened on itself: no
 * lock, no judging, and where the kernel allows it no system call.  It serves
 * for as long as the session has one row whose counts have missed nothing.
 */
#ifndef PMUI_SESSION_SHORTCUT_H
#define PMUI_SESSION_SHORTCUT_H

#include "session/session.h"

/* The arguments of pmu_session_read(), and the key as the caller found it. */
typedef int pmui_shortcut_fn(struct pmu_session *session, struct pmu_count *counts,
			     size_t nr_counts, const struct pmui_shortcut *shortcut, uint64_t key);

struct pmui_shortcut {
	/*
	 * Atomic.  Its owner above a count of resets; or 0 while the baselines
	 * change, and once it is retired.  A read holds if this stayed the same.
	 */
	uint64_t key;
	size_t nr_events;
	pmui_shortcut_fn *read;
	struct pmui_taps taps;
	pid_t owner;
	bool has_caveats; /* some events were refused, or count less than they should */
	bool is_on_heap;
};

#ifndef PMUI_FAST_TLS
#define PMUI_FAST_TLS __attribute__((tls_model("initial-exec")))
#endif

/* The calling thread's id if it has ever owned a shortcut, and otherwise -1. */
extern __thread uint32_t pmui_shortcut_self PMUI_FAST_TLS;

/* read.c: pmu_session_read() for everyone else, and whenever the shortcut fails. */
int pmui_session_read_in_full(struct pmu_session *session, struct pmu_count *counts,
			      size_t nr_counts);

/* The rest need the session's lock, and do nothing if it has no shortcut. */

/* Whether @row is the calling thread's own, and the only one. */
bool pmui_shortcut_suits(const struct pmu_session *session, const struct pmui_row *row);

/* Gives a session that has just opened a shortcut, if it can have one. */
void pmui_shortcut_open(struct pmu_session *session);
void pmui_shortcut_close(struct pmu_session *session);

/* Ends its use.  A read that has begun may still need the row's instances. */
void pmui_shortcut_retire(struct pmu_session *session);

/* Whether a thread other than the caller could be in such a read. */
bool pmui_shortcut_is_anothers(const struct pmu_session *session);

/* After the row was read: retires it if it could only fail from now on. */
void pmui_shortcut_review(struct pmu_session *session);

/* After a reset: takes over the row's baseline. */
void pmui_shortcut_rebase(struct pmu_session *session);

#endif
