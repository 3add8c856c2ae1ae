// SPDX-License-Identifier: MIT
/* Reading and resetting a session. */
#include <string.h>

#include "base/error.h"
#include "session/guard.h"
#include "session/shortcut.h"

int pmui_rows_read(struct pmui_row *rows, size_t nr)
{
	for (size_t kind = PMUI_NR_INSTANCES; kind--;) {
		for (size_t row = 0; row < nr; row++) {
			struct pmui_instance *instance = rows[row].instances[kind];
			int err = instance ? instance->backend->read(instance) : 0;

			if (err)
				return err;
		}
	}
	return 0;
}

static int read_all_rows(struct pmu_session *session)
{
	int err = pmui_session_check_counts(session);

	return err ? err : pmui_rows_read(session->rows, session->nr_rows);
}

struct pmui_evidence pmui_session_evidence(const struct pmu_session *session,
					   const struct pmui_reading *readings, size_t nr_rows,
					   size_t index, size_t slot)
{
	const struct pmui_member *member = &session->members[index];
	size_t nr_slots = slot == PMU_TOTAL ? session->nr_slots : 1;

	return (struct pmui_evidence){
		.readings = readings + index * session->nr_slots + (slot == PMU_TOTAL ? 0 : slot),
		.nr = nr_rows * nr_slots,
		.nr_slots = nr_slots,
		.stride = pmui_readings_per_row(session),
		.refusal = pmui_member_refusal(member),
		.kernel_denied = member->kernel_denied,
		.false_pmu = session->false_pmu && pmui_event_is_hardware(&member->event),
	};
}

static struct pmui_evidence total_evidence(const struct pmu_session *session, size_t member)
{
	return pmui_session_evidence(session, session->readings, session->nr_rows, member,
				     PMU_TOTAL);
}

static bool has_stuck_witness(const struct pmu_session *session)
{
	for (size_t i = 0; i < session->nr_members; i++) {
		struct pmui_evidence evidence = total_evidence(session, i);

		if (session->members[i].is_witness && pmui_judge_is_stuck(&evidence))
			return true;
	}
	return false;
}

int pmui_session_refresh(struct pmu_session *session)
{
	size_t per_row = pmui_readings_per_row(session);
	int err = read_all_rows(session);

	if (err)
		return err;
	for (size_t row = 0; row < session->nr_rows; row++)
		memcpy(&session->readings[row * per_row], session->rows[row].readings,
		       per_row * sizeof(*session->readings));

	/* Before the baseline goes: a counter that has ever moved is real. */
	session->false_pmu = session->has_witness && has_stuck_witness(session);
	pmui_shortcut_review(session);
	for (size_t row = 0; session->nr_resets && row < session->nr_rows; row++)
		for (size_t i = 0; i < per_row; i++)
			pmui_reading_subtract(&session->readings[row * per_row + i],
					      &session->rows[row].baseline[i]);
	return 0;
}

static int read_and_judge(struct pmu_session *session, struct pmu_count *counts, size_t nr_counts)
{
	int err;

	if (!counts)
		return pmui_fail_null("array of counts");
	if (nr_counts < session->nr_events)
		return pmui_fail(-ENOSPC, "the session has %zu events, and there is room for %zu",
				 session->nr_events, nr_counts);
	err = pmui_session_refresh(session);
	for (size_t i = 0; !err && i < session->nr_events; i++) {
		struct pmui_evidence evidence = total_evidence(session, i);

		pmui_judge(&evidence, &counts[i]);
	}
	return err;
}

/* Not inline, so that pmu_session_read() needs no stack frame. */
__attribute__((noinline)) int pmui_session_read_in_full(struct pmu_session *session,
							struct pmu_count *counts, size_t nr_counts)
{
	int err = session ? pmui_session_enter(session) : pmui_fail_null("session");

	if (err)
		return err;
	err = read_and_judge(session, counts, nr_counts);
	pmui_session_leave(session);
	return err;
}

/* A closed session has no shortcut, nor has an inherited one. */
int pmu_session_read(struct pmu_session *session, struct pmu_count *counts, size_t nr_counts)
{
	const struct pmui_shortcut *shortcut;
	uint64_t key;

	if (!session || !session->shortcut)
		return pmui_session_read_in_full(session, counts, nr_counts);
	shortcut = session->shortcut;
	key = __atomic_load_n(&shortcut->key, __ATOMIC_ACQUIRE);
	if (!counts || key >> 32 != pmui_shortcut_self)
		return pmui_session_read_in_full(session, counts, nr_counts);
	return shortcut->read(session, counts, nr_counts, shortcut, key);
}

/* perf_event's own reset would leave the times, and the counts of exited children. */
static int reset(struct pmu_session *session)
{
	int err = read_all_rows(session);

	if (err)
		return err;
	for (size_t row = 0; row < session->nr_rows; row++)
		memcpy(session->rows[row].baseline, session->rows[row].readings,
		       pmui_readings_per_row(session) * sizeof(*session->readings));
	session->nr_resets++;
	pmui_shortcut_rebase(session);
	return 0;
}

int pmu_session_reset(struct pmu_session *session)
{
	int err = pmui_session_enter(session);

	if (err)
		return err;
	err = reset(session);
	pmui_session_leave(session);
	return err;
}
