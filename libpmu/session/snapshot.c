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
	size_t nr_rows;
	struct pmui_reading *readings; /* of each row in turn; they follow @rows */
	struct pmu_row rows[];
};

static int allocate(struct pmu_snapshot **snapshot, const struct pmu_session *session,
		    size_t nr_rows, bool false_pmu)
{
	size_t row_size = sizeof(struct pmu_row) +
			  pmui_readings_per_row(session) * sizeof(struct pmui_reading);

	*snapshot = malloc(sizeof(**snapshot) + nr_rows * row_size);
	if (!*snapshot)
		return pmui_fail_memory();
	(*snapshot)->session = session;
	(*snapshot)->false_pmu = false_pmu;
	(*snapshot)->nr_rows = nr_rows;
	(*snapshot)->readings = (struct pmui_reading *)&(*snapshot)->rows[nr_rows];
	return 0;
}

static struct pmui_reading *readings_of(const struct pmu_snapshot *snapshot, size_t row)
{
	return &snapshot->readings[row * pmui_readings_per_row(snapshot->session)];
}

static void set_row(struct pmu_snapshot *snapshot, size_t row, const struct pmu_row *id,
		    const struct pmui_reading *readings)
{
	snapshot->rows[row] = *id;
	memcpy(readings_of(snapshot, row), readings,
	       pmui_readings_per_row(snapshot->session) * sizeof(*readings));
}

int pmu_snapshot_take(struct pmu_snapshot **snapshot, struct pmu_session *session)
{
	int err;

	if (!snapshot || !session)
		return pmui_fail_null(session ? "place for the snapshot" : "session");
	*snapshot = NULL;
	err = pmui_session_refresh(session) ?:
		      allocate(snapshot, session, session->nr_rows, session->false_pmu);
	for (size_t row = 0; !err && row < session->nr_rows; row++)
		set_row(*snapshot, row, &session->rows[row].id,
			&session->readings[row * pmui_readings_per_row(session)]);
	return err;
}

void pmu_snapshot_free(struct pmu_snapshot *snapshot)
{
	free(snapshot);
}

int pmu_snapshot_difference(struct pmu_snapshot **interval, const struct pmu_snapshot *later,
			    const struct pmu_snapshot *earlier)
{
	int err;

	if (!interval || !later || !earlier)
		return pmui_fail_null("snapshot");
	if (later->session != earlier->session || later->nr_rows < earlier->nr_rows)
		return pmui_fail(-EINVAL, "the snapshots are not of one session, in that order");

	err = allocate(interval, later->session, later->nr_rows, later->false_pmu);
	if (err)
		return err;
	for (size_t row = 0; row < later->nr_rows; row++)
		set_row(*interval, row, &later->rows[row], readings_of(later, row));
	for (size_t i = 0; i < earlier->nr_rows * pmui_readings_per_row(later->session); i++)
		pmui_reading_subtract(&(*interval)->readings[i], &earlier->readings[i]);
	return 0;
}

int pmu_snapshot_select(struct pmu_snapshot **part, const struct pmu_snapshot *snapshot,
			const size_t *rows, size_t nr_rows)
{
	int err;

	if (!part || !snapshot || (nr_rows && !rows))
		return pmui_fail_null(part && snapshot ? "array of rows" : "snapshot");
	for (size_t i = 0; i < nr_rows; i++)
		if (rows[i] >= snapshot->nr_rows)
			return pmui_fail(-ERANGE, "there is no row %zu", rows[i]);

	err = allocate(part, snapshot->session, nr_rows, snapshot->false_pmu);
	for (size_t i = 0; !err && i < nr_rows; i++)
		set_row(*part, i, &snapshot->rows[rows[i]], readings_of(snapshot, rows[i]));
	return err;
}

const struct pmu_row *pmu_snapshot_row(const struct pmu_snapshot *snapshot, size_t row)
{
	return snapshot && row < snapshot->nr_rows ? &snapshot->rows[row] : NULL;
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
	if (row != PMU_TOTAL && row >= snapshot->nr_rows)
		return pmui_fail(-ERANGE, "there is no row %zu", row);
	return 0;
}

static struct pmui_evidence evidence_of(const struct pmu_snapshot *snapshot, size_t row,
					size_t member, size_t core_type)
{
	const struct pmu_session *session = snapshot->session;
	bool all = row == PMU_TOTAL;
	struct pmui_evidence evidence =
		pmui_session_evidence(session, readings_of(snapshot, all ? 0 : row),
				      all ? snapshot->nr_rows : 1, member, core_type);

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

static bool has_reading(const struct pmui_evidence *evidence, uint32_t without)
{
	for (size_t i = 0; i < evidence->nr; i++) {
		uint32_t flags = pmui_evidence_at(evidence, i)->flags;

		if ((flags & PMUI_READING_PRESENT) && !(flags & without))
			return true;
	}
	return false;
}

static int check_counted(const struct pmu_snapshot *snapshot, size_t row, size_t member)
{
	struct pmui_evidence evidence = evidence_of(snapshot, row, member, PMU_TOTAL);

	if (evidence.refusal || !evidence.nr || has_reading(&evidence, 0))
		return 0;
	return pmui_fail(-ENODATA, "'%s' is not counted in that row",
			 snapshot->session->members[member].event.info.name);
}

int pmu_snapshot_count(const struct pmu_snapshot *snapshot, size_t row, size_t event,
		       size_t core_type, struct pmu_count *count)
{
	const struct pmui_event *counted;
	struct pmui_evidence evidence;
	int err;

	if (!count)
		return pmui_fail_null("place for the count");
	err = find_evidence(snapshot, row, event, core_type, &evidence) ?:
		      check_counted(snapshot, row, event);
	if (err)
		return err;
	counted = &snapshot->session->members[event].event;
	if (core_type != PMU_TOTAL &&
	    (!pmui_event_is_hardware(counted) || !has_reading(&evidence, PMUI_READING_LACKING)))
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
	const struct pmui_gauge *gauge;

	if (err)
		return err;
	if (metric >= snapshot->session->nr_gauges)
		return pmui_fail(-ERANGE, "there is no metric %zu", metric);
	gauge = &snapshot->session->gauges[metric];
	for (size_t i = 0; !err && i < gauge->nr_inputs; i++)
		err = check_counted(snapshot, row, gauge->inputs[i]);
	if (!err)
		evaluate(snapshot, row, gauge, value);
	return err;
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
