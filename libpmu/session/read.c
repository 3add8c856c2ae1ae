// SPDX-License-Identifier: MIT
/* Reading and resetting a session. */
#include <string.h>

#include "base/error.h"
#include "session/session.h"

static int read_instances(struct pmu_session *session)
{
	int ret = pmui_session_check_counts(session);

	if (ret)
		return ret;
	for (size_t kind = PMUI_NR_INSTANCES; kind--;) {
		for (size_t row = 0; row < session->nr_rows; row++) {
			struct pmui_instance *instance = session->rows[row].instances[kind];
			int err = instance ? instance->backend->read(instance) : 0;

			if (err)
				return err;
		}
	}
	return 0;
}

static bool has_stuck_witness(const struct pmu_session *session)
{
	for (size_t i = 0; i < session->nr_members; i++)
		if (session->members[i].is_witness &&
		    pmui_judge_is_stuck(&session->readings[pmui_reading_index(session, i, 0)],
					session->nr_rows * session->nr_slots))
			return true;
	return false;
}

int pmui_session_refresh(struct pmu_session *session)
{
	int err = read_instances(session);

	if (err)
		return err;
	/* Before the baseline goes: a counter that has ever moved is real. */
	session->false_pmu = session->has_witness && has_stuck_witness(session);
	for (size_t i = 0; session->was_reset && i < pmui_nr_readings(session); i++)
		pmui_reading_subtract(&session->readings[i], &session->baseline[i]);
	return 0;
}

struct pmui_evidence pmui_session_evidence(const struct pmu_session *session,
					   const struct pmui_reading *readings, size_t row,
					   size_t event, size_t slot)
{
	const struct pmui_member *member = &session->members[event];
	size_t nr_rows = row == PMU_TOTAL ? session->nr_rows : 1;

	readings += pmui_reading_index(session, event, row == PMU_TOTAL ? 0 : row);
	return (struct pmui_evidence){
		.readings = slot == PMU_TOTAL ? readings : readings + slot,
		.nr = slot == PMU_TOTAL ? nr_rows * session->nr_slots : nr_rows,
		.stride = slot == PMU_TOTAL ? 1 : session->nr_slots,
		.refusal = member->sits_out ? PMU_REASON_NEVER_RAN : member->refusal,
		.kernel_denied = member->kernel_denied,
		.false_pmu = session->false_pmu && pmui_event_is_hardware(&member->event),
	};
}

int pmu_session_read(struct pmu_session *session, struct pmu_count *counts, size_t nr_counts)
{
	int err;

	if (!session || !counts)
		return pmui_fail_null(session ? "array of counts" : "session");
	if (nr_counts < session->nr_events)
		return pmui_fail(-ENOSPC, "the session has %zu events, and there is room for %zu",
				 session->nr_events, nr_counts);
	err = pmui_session_refresh(session);
	for (size_t i = 0; !err && i < session->nr_events; i++) {
		struct pmui_evidence evidence = pmui_session_evidence(session, session->readings,
								      PMU_TOTAL, i, PMU_TOTAL);

		pmui_judge(&evidence, &counts[i]);
	}
	return err;
}

/* perf_event's own reset would leave the times, and the counts of exited children. */
int pmu_session_reset(struct pmu_session *session)
{
	int err;

	err = read_instances(session);
	if (err)
		return err;
	memcpy(session->baseline, session->readings,
	       pmui_nr_readings(session) * sizeof(*session->baseline));
	session->was_reset = true;
	return 0;
}
