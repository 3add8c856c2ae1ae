// SPDX-License-Identifier: MIT
/* Starts and stops a session, or one of its rows. */
#include "backend/perf_event/watch.h"
#include "base/cancel.h"
#include "base/error.h"
#include "session/guard.h"
#include "session/shortcut.h"

int pmui_session_check_counts(const struct pmu_session *session)
{
	if (session->options.flags & PMU_SESSION_PLAN_ONLY)
		return pmui_fail(-ENOTCONN, "this session only holds a plan, and counts nothing");
	return 0;
}

static int check_row(const struct pmu_session *session, size_t row)
{
	return row < session->nr_rows ? 0 : pmui_fail(-ERANGE, "there is no row %zu", row);
}

static int start(struct pmui_row *rows, size_t nr)
{
	for (size_t kind = 0; kind < PMUI_NR_INSTANCES; kind++) {
		for (size_t row = 0; row < nr; row++) {
			struct pmui_instance *instance = rows[row].instances[kind];
			int err = 0;

			if (instance && !rows[row].is_closed)
				err = instance->backend->start(instance);
			if (err)
				return err;
		}
	}
	return 0;
}

/* One instance that fails to stop is no reason to leave the others running. */
static int stop(struct pmui_row *rows, size_t nr)
{
	int ret = 0;

	for (size_t kind = PMUI_NR_INSTANCES; kind--;) {
		for (size_t row = 0; row < nr; row++) {
			struct pmui_instance *instance = rows[row].instances[kind];
			int err = instance ? instance->backend->stop(instance) : 0;

			if (err)
				ret = err;
		}
	}
	return ret;
}

int pmui_session_start_shared_rows(struct pmu_session *session)
{
	int err = 0;

	if (!(session->options.flags & PMU_SESSION_START_ON_EXEC))
		return 0;
	for (size_t row = 0; !err && row < session->nr_rows; row++)
		if (session->rows[row].has_shared_events)
			err = start(&session->rows[row], 1);
	return err;
}

static int start_all(struct pmu_session *session, size_t unused)
{
	return start(session->rows, session->nr_rows);
}

static int stop_all(struct pmu_session *session, size_t unused)
{
	return stop(session->rows, session->nr_rows);
}

static int start_row(struct pmu_session *session, size_t row)
{
	int err = check_row(session, row);

	if (!err && session->rows[row].is_closed)
		return pmui_fail(-ENOTCONN, "row %zu has been closed, and cannot start again", row);
	return err ? err : start(&session->rows[row], 1);
}

static int stop_row(struct pmu_session *session, size_t row)
{
	return check_row(session, row) ?: stop(&session->rows[row], 1);
}

static int close_row(struct pmu_session *session, size_t row)
{
	int err = stop_row(session, row) ?: pmui_rows_read(&session->rows[row], 1);

	if (err)
		return err;
	session->rows[row].is_closed = true;
	pmui_shortcut_retire(session);
	/* Its owner takes no lock, so those instances have to last as long as the session. */
	if (row || !pmui_shortcut_is_anothers(session)) {
		int cancel_state = pmui_cancel_defer();

		pmui_watch_read(session->rows[row].watch);
		pmui_row_close(&session->rows[row]);
		pmui_cancel_restore(cancel_state);
	}
	return 0;
}

static __always_inline int control(struct pmu_session *session, size_t row,
				   int (*action)(struct pmu_session *session, size_t row))
{
	int err = pmui_session_enter(session);

	if (err)
		return err;
	err = pmui_session_check_counts(session) ?: action(session, row);
	pmui_session_leave(session);
	return err;
}

int pmu_session_start(struct pmu_session *session)
{
	return control(session, PMU_TOTAL, start_all);
}

int pmu_session_stop(struct pmu_session *session)
{
	return control(session, PMU_TOTAL, stop_all);
}

int pmu_session_start_row(struct pmu_session *session, size_t row)
{
	return control(session, row, start_row);
}

int pmu_session_stop_row(struct pmu_session *session, size_t row)
{
	return control(session, row, stop_row);
}

int pmu_session_close_row(struct pmu_session *session, size_t row)
{
	return control(session, row, close_row);
}
