// SPDX-License-Identifier: MIT
/* Adds threads, and whole processes, to an open session. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cancel.h"
#include "base/error.h"
#include "base/process.h"
#include "session/guard.h"

#define MAX_ATTEMPTS 5

static void note_lost_thread(const struct pmu_session *session, struct pmui_row *row)
{
	for (size_t i = 0; i < session->nr_members; i++) {
		struct pmui_reading *reading = &row->readings[i * session->nr_slots];

		if (!pmui_event_is_shared(&session->members[i].event))
			*reading = (struct pmui_reading){ .lost_threads = 1,
							  .flags = PMUI_READING_PRESENT };
	}
}

static int add_row(struct pmu_session *session, pid_t tid, uint32_t flags, struct pmui_row **row)
{
	const struct pmui_target target = {
		.cpu = -1,
		.tid = tid,
		.flags = (session->options.flags & PMU_SESSION_INHERIT) | flags,
	};
	size_t nr_rows = session->nr_rows;
	int err;

	*row = pmui_row_add(session, &target);
	err = *row ? pmui_row_add_readings(session, *row) : pmui_fail_memory();
	if (err)
		pmui_rows_truncate(session, nr_rows);
	return err;
}

static int add_thread(struct pmu_session *session, pid_t tid, uint32_t flags)
{
	struct pmui_row *row;
	int err = add_row(session, tid, flags, &row);

	if (err)
		return err;
	err = pmui_row_arrange(session, row);
	if (err == -ESRCH) {
		pmui_rows_truncate(session, session->nr_rows - 1);
	} else if (err) {
		pmui_row_close(row);
		note_lost_thread(session, row);
	}
	return err;
}

/* Sets *@settled unless a thread was born meanwhile. */
static int add_present_threads(struct pmu_session *session, pid_t pid, uint32_t flags,
			       bool *settled)
{
	struct pmui_threads before, after = { 0 };
	int err = pmui_threads_list(&before, pid);

	for (size_t i = 0; !err && i < before.nr; i++) {
		err = add_thread(session, before.tids[i], flags);
		err = err == -ESRCH ? 0 : err;
	}
	if (!err && session->options.flags & PMU_SESSION_INHERIT)
		pmui_threads_list(&after, pid);
	*settled = pmui_threads_include(&before, &after);
	free(after.tids);
	free(before.tids);
	return err;
}

/*
 * A thread that is born while we attach may or may not have inherited the
 * counters.  Adding it could count it twice, and leaving it out could miss it,
 * so we begin again; and in the end, say so.
 */
static int add_process(struct pmu_session *session, pid_t pid, uint32_t flags)
{
	size_t first = session->nr_rows;
	bool settled = false;
	struct pmui_row *row;
	int err = 0;

	for (int attempt = 0; !err && !settled && attempt < MAX_ATTEMPTS; attempt++) {
		pmui_rows_truncate(session, first);
		err = add_present_threads(session, pid, flags, &settled);
	}
	if (!err && session->nr_rows == first)
		return pmui_fail(-ESRCH, "process %d has exited", pid);
	if (err || settled)
		return err;

	err = add_row(session, pid, flags, &row);
	if (!err)
		note_lost_thread(session, row);
	return err;
}

int pmui_session_attach_process(struct pmu_session *session)
{
	struct pmui_row probe = session->rows[0];

	if (session->options.flags & PMU_SESSION_PLAN_ONLY)
		return 0;

	/* It has served to plan.  Only rows for shared events follow it. */
	memmove(session->rows, session->rows + 1, (session->nr_rows - 1) * sizeof(probe));
	session->rows[session->nr_rows - 1] = probe;
	pmui_rows_truncate(session, session->nr_rows - 1);
	return add_process(session, probe.id.pid,
			   session->options.flags & PMU_SESSION_START_ON_EXEC);
}

static int add_target(struct pmu_session *session, pid_t tid, uint32_t flags)
{
	int err = pmui_session_check_counts(session);

	if (err)
		return err;
	if (session->options.flags & PMU_SESSION_SYSTEM_WIDE)
		return pmui_fail(-EINVAL, "a system-wide session has no threads");
	if (flags & ~(PMU_SESSION_PROCESS | PMU_SESSION_START_ON_EXEC))
		return pmui_fail(-EINVAL, "flags %#x do not apply to an added thread", flags);
	if (tid < 0)
		return pmui_fail(-EINVAL, "%d is not a thread's id", tid);

	if (flags & PMU_SESSION_PROCESS)
		return add_process(session, tid ? tid : getpid(), flags & ~PMU_SESSION_PROCESS);
	return add_thread(session, tid, flags);
}

int pmu_session_add_thread(struct pmu_session *session, pid_t tid, uint32_t flags)
{
	int err = pmui_session_enter(session), cancel_state;

	if (err)
		return err;
	cancel_state = pmui_cancel_defer();
	err = add_target(session, tid, flags);
	pmui_cancel_restore(cancel_state);
	pmui_session_leave(session);
	return err;
}
