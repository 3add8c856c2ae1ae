// SPDX-License-Identifier: MIT
/* A copy of a session's readings, judged on demand by row and core type. */
#include <stdio.h>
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

static int check_row(const struct pmu_snapshot *snapshot, size_t row)
{
	if (!snapshot)
		return pmui_fail_null("snapshot");
	if (row != PMU_TOTAL && row >= snapshot->session->nr_rows)
		return pmui_fail(-ERANGE, "there is no row %zu", row);
	return 0;
}

static struct pmui_evidence evidence_of(const struct pmu_snapshot *snapshot, size_t row,
					size_t member, size_t core_type)
{
	const struct pmu_session *session = snapshot->session;
	struct pmui_evidence evidence = pmui_session_evidence(session, snapshot->readings, row,
							      member, core_type);

	evidence.false_pmu = snapshot->false_pmu &&
			     pmui_event_is_hardware(&session->members[member].event);
	return evidence;
}

static int find_evidence(const struct pmu_snapshot *snapshot, size_t row, size_t event,
			 size_t core_type, struct pmui_evidence *evidence)
{
	int err = check_row(snapshot, row);

	if (err)
		return err;
	if (event >= snapshot->session->nr_events)
		return pmui_fail(-ERANGE, "there is no event %zu", event);
	if (core_type != PMU_TOTAL && core_type >= snapshot->session->topology.nr_types)
		return pmui_fail(-ERANGE, "there is no core type %zu", core_type);
	*evidence = evidence_of(snapshot, row, event, core_type);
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

static const char *detail_of(struct pmu_snapshot *snapshot, size_t row, size_t member)
{
	struct pmui_evidence evidence = evidence_of(snapshot, row, member, PMU_TOTAL);

	return pmui_detail(&evidence, &snapshot->session->members[member],
			   &snapshot->session->topology, snapshot->detail,
			   sizeof(snapshot->detail));
}

const char *pmu_snapshot_detail(struct pmu_snapshot *snapshot, size_t row, size_t event)
{
	if (check_row(snapshot, row) || event >= snapshot->session->nr_events)
		return NULL;
	return detail_of(snapshot, row, event);
}

/* Returns the member whose status the metric takes. */
static size_t evaluate(const struct pmu_snapshot *snapshot, size_t row,
		       const struct pmui_gauge *gauge, struct pmu_metric_value *value)
{
	double inputs[PMUI_MAX_METRIC_INPUTS];
	size_t worst = 0;

	*value = (struct pmu_metric_value){ .status = PMU_STATUS_EXACT };
	for (size_t i = 0; i < gauge->nr_inputs; i++) {
		size_t member = gauge->inputs[i];
		struct pmui_evidence evidence = evidence_of(snapshot, row, member, PMU_TOTAL);
		struct pmu_count count;

		pmui_judge(&evidence, &count);
		inputs[i] = (double)count.value *
			    snapshot->session->members[member].event.info.scale;
		if (count.status > value->status) {
			*value = (struct pmu_metric_value){ .status = count.status,
							    .reason = count.reason };
			worst = member;
		}
	}
	if (gauge->explanation)
		*value = (struct pmu_metric_value){ .status = PMU_STATUS_UNAVAILABLE,
						    .reason = PMU_REASON_UNSUPPORTED };
	else if (value->status != PMU_STATUS_UNAVAILABLE &&
		 !pmui_metric_evaluate(gauge->metric, inputs, &value->value))
		*value = (struct pmu_metric_value){ .status = PMU_STATUS_UNAVAILABLE,
						    .reason = PMU_REASON_UNDEFINED };
	return worst;
}

int pmu_snapshot_metric(const struct pmu_snapshot *snapshot, size_t row, size_t metric,
			struct pmu_metric_value *value)
{
	int err = value ? check_row(snapshot, row) : pmui_fail_null("place for the value");

	if (err)
		return err;
	if (metric >= snapshot->session->nr_gauges)
		return pmui_fail(-ERANGE, "there is no metric %zu", metric);
	evaluate(snapshot, row, &snapshot->session->gauges[metric], value);
	return 0;
}

const char *pmu_snapshot_metric_detail(struct pmu_snapshot *snapshot, size_t row, size_t metric)
{
	const struct pmui_gauge *gauge;
	struct pmu_metric_value value;
	char cause[PMUI_MESSAGE_SIZE];
	size_t worst;

	if (check_row(snapshot, row) || metric >= snapshot->session->nr_gauges)
		return NULL;
	gauge = &snapshot->session->gauges[metric];
	worst = evaluate(snapshot, row, gauge, &value);
	if (gauge->explanation || value.status == PMU_STATUS_EXACT)
		return gauge->explanation;
	if (value.reason == PMU_REASON_UNDEFINED)
		return "its formula divides by zero";

	snprintf(cause, sizeof(cause), "%s", detail_of(snapshot, row, worst));
	snprintf(snapshot->detail, sizeof(snapshot->detail), "%.100s: %.400s",
		 snapshot->session->members[worst].event.info.name, cause);
	return snapshot->detail;
}
