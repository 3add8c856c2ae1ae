// SPDX-License-Identifier: MIT
/* Starts and stops a session, or one of its rows. */
#include "base/error.h"
#include "session/session.h"

int pmui_session_check_counts(const struct pmu_session *session)
{
	if (!session)
		return pmui_fail_null("session");
	if (session->options.flags & PMU_SESSION_PLAN_ONLY)
		return pmui_fail(-ENOTCONN, "this session only holds a plan, and counts nothing");
	return 0;
}

static int check_row(const struct pmu_session *session, size_t row)
{
	int err = pmui_session_check_counts(session);

	if (!err && row >= session->nr_rows)
		return pmui_fail(-ERANGE, "there is no row %zu", row);
	return err;
}

static int start(struct pmui_row *rows, size_t nr)
{
	for (size_t kind = 0; kind < PMUI_NR_INSTANCES; kind++) {
		for (size_t row = 0; row < nr; row++) {
			struct pmui_instance *instance = rows[row].instances[kind];
			int err = instance ? instance->backend->start(instance) : 0;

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

int pmu_session_start(struct pmu_session *session)
{
	return pmui_session_check_counts(session) ?: start(session->rows, session->nr_rows);
}

int pmu_session_stop(struct pmu_session *session)
{
	return pmui_session_check_counts(session) ?: stop(session->rows, session->nr_rows);
}

int pmu_session_start_row(struct pmu_session *session, size_t row)
{
	return check_row(session, row) ?: start(&session->rows[row], 1);
}

int pmu_session_stop_row(struct pmu_session *session, size_t row)
{
	return check_row(session, row) ?: stop(&session->rows[row], 1);
}

int pmu_session_close_row(struct pmu_session *session, size_t row)
{
	int err = pmu_session_stop_row(session, row) ?: pmui_rows_read(&session->rows[row], 1);

	if (!err)
		pmui_row_close(&session->rows[row]);
	return err;
}
