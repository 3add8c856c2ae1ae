// SPDX-License-Identifier: MIT
/* A copy of a session's readings, judged on demand by row and core type. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "session/detail.h"

struct pmu_snapshot {
	const struct pmu_session *session;
	bool false_pmu;
	char detail[PMUI_MESSAGE_SIZE];
	struct pmui_reading readings[];
};

int pmu_snapshot_take(struct pmu_snapshot **snapshot, struct pmu_session *session)
{
	size_t size;
	int err;

	if (!snapshot || !session)
		return pmui_fail_null(session ? "place for the snapshot" : "session");
	*snapshot = NULL;
	err = pmui_session_refresh(session);
	if (err)
		return err;

	size = pmui_nr_readings(session) * sizeof(*session->readings);
	*snapshot = malloc(sizeof(**snapshot) + size);
	if (!*snapshot)
		return pmui_fail_memory();
	(*snapshot)->session = session;
	(*snapshot)->false_pmu = session->false_pmu;
	memcpy((*snapshot)->readings, session->readings, size);
	return 0;
}

void pmu_snapshot_free(struct pmu_snapshot *snapshot)
{
	free(snapshot);
}

const struct pmu_row *pmu_snapshot_row(const struct pmu_snapshot *snapshot, size_t row)
{
	if (!snapshot || row >= snapshot->session->nr_rows)
		return NULL;
	return &snapshot->session->rows[row].id;
}

const char *pmu_snapshot_core_type(const struct pmu_snapshot *snapshot, size_t core_type)
{
	if (!snapshot || core_type >= snapshot->session->topology.nr_types)
		return NULL;
	return snapshot->session->topology.types[core_type].name;
}

static int find_evidence(const struct pmu_snapshot *snapshot, size_t row, size_t event,
			 size_t core_type, struct pmui_evidence *evidence)
{
	const struct pmu_session *session;

	if (!snapshot)
		return pmui_fail_null("snapshot");
	session = snapshot->session;
	if (row != PMU_TOTAL && row >= session->nr_rows)
		return pmui_fail(-ERANGE, "there is no row %zu", row);
	if (event >= session->nr_members)
		return pmui_fail(-ERANGE, "there is no event %zu", event);
	if (core_type != PMU_TOTAL && core_type >= session->topology.nr_types)
		return pmui_fail(-ERANGE, "there is no core type %zu", core_type);

	*evidence = pmui_session_evidence(session, snapshot->readings, row, event, core_type);
	evidence->false_pmu = snapshot->false_pmu &&
			      pmui_event_is_hardware(&session->members[event].event);
	return 0;
}

static bool is_counted(const struct pmui_evidence *evidence)
{
	for (size_t i = 0; i < evidence->nr; i++) {
		uint32_t flags = evidence->readings[i * evidence->stride].flags;

		if ((flags & PMUI_READING_PRESENT) && !(flags & PMUI_READING_LACKING))
			return true;
	}
	return false;
}

int pmu_snapshot_count(const struct pmu_snapshot *snapshot, size_t row, size_t event,
		       size_t core_type, struct pmu_count *count)
{
	const struct pmui_event *counted;
	struct pmui_evidence evidence;
	int err;

	if (!count)
		return pmui_fail_null("place for the count");
	err = find_evidence(snapshot, row, event, core_type, &evidence);
	if (err)
		return err;
	counted = &snapshot->session->members[event].event;
	if (core_type != PMU_TOTAL && (!pmui_event_is_hardware(counted) || !is_counted(&evidence)))
		return pmui_fail(-ENODATA, "'%s' is not counted on core type %s",
				 counted->info.name, pmu_snapshot_core_type(snapshot, core_type));
	pmui_judge(&evidence, count);
	return 0;
}

const char *pmu_snapshot_detail(struct pmu_snapshot *snapshot, size_t row, size_t event)
{
	struct pmui_evidence evidence;

	if (find_evidence(snapshot, row, event, PMU_TOTAL, &evidence))
		return NULL;
	return pmui_detail(&evidence, &snapshot->session->members[event],
			   &snapshot->session->topology, snapshot->detail,
			   sizeof(snapshot->detail));
}
