// SPDX-License-Identifier: MIT
/* Hands out what a session has sampled. */
#include "backend/perf_event/watch.h"
#include "backend/sampler.h"
#include "base/cancel.h"
#include "base/error.h"
#include "session/guard.h"

static int check_samples(const struct pmu_session *session)
{
	if (!session->sampler)
		return pmui_fail(-ENOTCONN, "this session was opened without options.sampling");
	return pmui_session_check_counts(session);
}

const struct pmu_sampling *pmu_session_sampling(const struct pmu_session *session)
{
	return pmui_session_check(session) || check_samples(session) ? NULL :
								       &session->sampler->settings;
}

int pmu_session_poll_fd(struct pmu_session *session)
{
	int ret = pmui_session_enter(session), cancel_state;

	if (ret)
		return ret;
	cancel_state = pmui_cancel_defer();
	ret = check_samples(session) ?: pmui_sampler_poll_fd(session->sampler);
	pmui_cancel_restore(cancel_state);
	pmui_session_leave(session);
	return ret;
}

/* Only a read tells of what perf_event has lost since its last record. */
static int find_last_losses(struct pmu_session *session)
{
	for (size_t row = 0; row < session->nr_rows; row++)
		pmui_watch_read(session->rows[row].watch);
	return pmui_rows_read(session->rows, session->nr_rows);
}

static int drain(struct pmu_session *session, const struct pmui_visitor *visitor, uint32_t flags)
{
	int err = check_samples(session);

	if (err)
		return err;
	if (!visitor->visit)
		return pmui_fail_null("visitor");
	if (flags & ~PMU_DRAIN_ALL)
		return pmui_fail(-EINVAL, "unknown drain flags %#x", flags & ~PMU_DRAIN_ALL);
	err = flags & PMU_DRAIN_ALL ? find_last_losses(session) : 0;
	return err ? err : pmui_sampler_drain(session->sampler, visitor, flags & PMU_DRAIN_ALL);
}

int pmu_session_drain(struct pmu_session *session,
		      int (*visit)(const struct pmu_entry *entry, void *data), void *data,
		      uint32_t flags)
{
	int ret = pmui_session_enter(session), cancel_state;

	if (ret)
		return ret;
	cancel_state = pmui_cancel_defer();
	ret = drain(session, &(struct pmui_visitor){ visit, data }, flags);
	pmui_cancel_restore(cancel_state);
	pmui_session_leave(session);
	return ret;
}
