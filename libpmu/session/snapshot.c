// SPDX-License-Identifier: MIT
/* A copy of a session's readings, judged on demand by row and core type. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "session/detail.h"
#include "session/guard.h"

/* Where and when its readings were taken. */
struct origin {
	const struct pmu_session *session;
	uint64_t generation; /* the session's */
	uint64_t nr_resets;
	uint64_t number; /* in the order of taking */
	bool false_pmu;
};

/* It never changes, nor does what it needs of its session, so using it takes no lock. */
struct pmu_snapshot {
	struct pmui_handle handle;
	struct origin origin;
	size_t nr_rows;
	struct pmu_row *rows;
	struct pmui_reading *readings; /* of each row in turn; they follow @rows */
};

static struct pmui_pool snapshots = {
	.noun = "snapshot",
	.ended = "freed",
	.size = sizeof(struct pmu_snapshot),
};

static __thread char detail[PMUI_MESSAGE_SIZE];

static uint64_t generation_of(const struct pmu_session *session)
{
	return __atomic_load_n(&session->handle.generation, __ATOMIC_RELAXED);
}

static int check(const struct pmu_snapshot *snapshot)
{
	int err = pmui_handle_check(&snapshots, snapshot);

	if (err)
		return err;
	err = pmui_session_check(snapshot->origin.session);
	if (err == -EBADF || generation_of(snapshot->origin.session) != snapshot->origin.generation)
		return pmui_fail(-ESTALE, "the snapshot's session has been closed");
	return err;
}

static int allocate(struct pmu_snapshot **snapshot, const struct origin *origin, size_t nr_rows)
{
	size_t row_size = sizeof(struct pmu_row) +
			  pmui_readings_per_row(origin->session) * sizeof(struct pmui_reading);
	struct pmu_row *rows = reallocarray(NULL, nr_rows + 1, row_size);

	*snapshot = rows ? pmui_handle_create(&snapshots) : NULL;
	if (!*snapshot) {
		free(rows);
		return pmui_fail_memory();
	}
	(*snapshot)->origin = *origin;
	(*snapshot)->nr_rows = nr_rows;
	(*snapshot)->rows = rows;
	(*snapshot)->readings = (struct pmui_reading *)&rows[nr_rows];
	return 0;
}

static struct pmui_reading *readings_of(const struct pmu_snapshot *snapshot, size_t row)
{
	return &snapshot->readings[row * pmui_readings_per_row(snapshot->origin.session)];
}

static void set_row(struct pmu_snapshot *snapshot, size_t row, const struct pmu_row *id,
		    const struct pmui_reading *readings)
{
	snapshot->rows[row] = *id;
	memcpy(readings_of(snapshot, row), readings,
	       pmui_readings_per_row(snapshot->origin.session) * sizeof(*readings));
}

static int take(struct pmu_snapshot **snapshot, struct pmu_session *session)
{
	const struct origin origin = {
		.session = session,
		.generation = generation_of(session),
		.nr_resets = session->nr_resets,
		.number = session->nr_snapshots++,
		.false_pmu = session->false_pmu,
	};
	int err = allocate(snapshot, &origin, session->nr_rows);

	for (size_t row = 0; !err && row < session->nr_rows; row++)
		set_row(*snapshot, row, &session->rows[row].id,
			&session->readings[row * pmui_readings_per_row(session)]);
	return err;
}

int pmu_snapshot_take(struct pmu_snapshot **snapshot, struct pmu_session *session)
{
	int err;

	if (!snapshot)
		return pmui_fail_null("place for the snapshot");
	*snapshot = NULL;
	err = pmui_session_enter(session);
	if (err)
		return err;
	err = pmui_session_refresh(session);
	if (!err)
		err = take(snapshot, session);
	pmui_session_leave(session);
	return err;
}

int pmu_snapshot_free(struct pmu_snapshot *snapshot)
{
	int err = snapshot ? pmui_handle_retire(&snapshots, snapshot) : 0;

	if (err || !snapshot)
		return err;
	free(snapshot->rows);
	pmui_handle_recycle(&snapshots, snapshot);
	return 0;
}

static int check_order(const struct pmu_snapshot *later, const struct pmu_snapshot *earlier)
{
	int err = check(later) ?: check(earlier);

	if (err)
		return err;
	if (later->origin.session != earlier->origin.session ||
	    later->origin.number < earlier->origin.number || later->nr_rows < earlier->nr_rows)
		return pmui_fail(-EINVAL, "the snapshots are not of one session, in that order");
	if (later->origin.nr_resets != earlier->origin.nr_resets)
		return pmui_fail(-ENOTCONN, "the session was reset between the two snapshots");
	return 0;
}

int pmu_snapshot_difference(struct pmu_snapshot **interval, const struct pmu_snapshot *later,
			    const struct pmu_snapshot *earlier)
{
	int err;

	if (!interval)
		return pmui_fail_null("place for the snapshot");
	*interval = NULL;
	err = check_order(later, earlier) ?: allocate(interval, &later->origin, later->nr_rows);
	if (err)
		return err;
	for (size_t row = 0; row < later->nr_rows; row++)
		set_row(*interval, row, &later->rows[row], readings_of(later, row));
	for (size_t i = 0; i < earlier->nr_rows * pmui_readings_per_row(later->origin.session); i++)
		pmui_reading_subtract(&(*interval)->readings[i], &earlier->readings[i]);
	return 0;
}

int pmu_snapshot_select(struct pmu_snapshot **part, const struct pmu_snapshot *snapshot,
			const size_t *rows, size_t nr_rows)
{
	int err;

	if (!part)
		return pmui_fail_null("place for the snapshot");
	*part = NULL;
	err = nr_rows && !rows ? pmui_fail_null("array of rows") : check(snapshot);
	if (err)
		return err;
	for (size_t i = 0; i < nr_rows; i++)
		if (rows[i] >= snapshot->nr_rows)
			return pmui_fail(-ERANGE, "there is no row %zu", rows[i]);

	err = allocate(part, &snapshot->origin, nr_rows);
	for (size_t i = 0; !err && i < nr_rows; i++)
		set_row(*part, i, &snapshot->rows[rows[i]], readings_of(snapshot, rows[i]));
	return err;
}

const struct pmu_row *pmu_snapshot_row(const struct pmu_snapshot *snapshot, size_t row)
{
	return !check(snapshot) && row < snapshot->nr_rows ? &snapshot->rows[row] : NULL;
}

const char *pmu_snapshot_core_type(const struct pmu_snapshot *snapshot, size_t core_type)
{
	if (check(snapshot) || core_type >= snapshot->origin.session->topology.nr_types)
		return NULL;
	return snapshot->origin.session->topology.types[core_type].name;
}

static int check_row(const struct pmu_snapshot *snapshot, size_t row)
{
	int err = check(snapshot);

	if (!err && row != PMU_TOTAL && row >= snapshot->nr_rows)
		return pmui_fail(-ERANGE, "there is no row %zu", row);
	return err;
}

static struct pmui_evidence evidence_of(const struct pmu_snapshot *snapshot, size_t row,
					size_t member, size_t core_type)
{
	const struct pmu_session *session = snapshot->origin.session;
	bool all = row == PMU_TOTAL;
	struct pmui_evidence evidence =
		pmui_session_evidence(session, readings_of(snapshot, all ? 0 : row),
				      all ? snapshot->nr_rows : 1, member, core_type);

	evidence.false_pmu = snapshot->origin.false_pmu &&
			     pmui_event_is_hardware(&session->members[member].event);
	return evidence;
}

static int find_evidence(const struct pmu_snapshot *snapshot, size_t row, size_t event,
			 size_t core_type, struct pmui_evidence *evidence)
{
	int err = check_row(snapshot, row);

	if (err)
		return err;
	if (event >= snapshot->origin.session->nr_events)
		return pmui_fail(-ERANGE, "there is no event %zu", event);
	if (core_type != PMU_TOTAL && core_type >= snapshot->origin.session->topology.nr_types)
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
			 snapshot->origin.session->members[member].event.info.name);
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
	if (!err)
		err = check_counted(snapshot, row, event);
	if (err)
		return err;
	counted = &snapshot->origin.session->members[event].event;
	if (core_type != PMU_TOTAL &&
	    (!pmui_event_is_hardware(counted) || !has_reading(&evidence, PMUI_READING_LACKING)))
		return pmui_fail(-ENODATA, "'%s' is not counted on core type %s",
				 counted->info.name, pmu_snapshot_core_type(snapshot, core_type));
	pmui_judge(&evidence, count);
	return 0;
}

static const char *detail_of(const struct pmu_snapshot *snapshot, size_t row, size_t member)
{
	struct pmui_evidence evidence = evidence_of(snapshot, row, member, PMU_TOTAL);

	return pmui_detail(&evidence, &snapshot->origin.session->members[member],
			   &snapshot->origin.session->topology, detail, sizeof(detail));
}

const char *pmu_snapshot_count_detail(const struct pmu_snapshot *snapshot, size_t row, size_t event)
{
	if (check_row(snapshot, row) || event >= snapshot->origin.session->nr_events)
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
			    snapshot->origin.session->members[member].event.info.scale;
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
	if (metric >= snapshot->origin.session->nr_gauges)
		return pmui_fail(-ERANGE, "there is no metric %zu", metric);
	gauge = &snapshot->origin.session->gauges[metric];
	for (size_t i = 0; !err && i < gauge->nr_inputs; i++)
		err = check_counted(snapshot, row, gauge->inputs[i]);
	if (!err)
		evaluate(snapshot, row, gauge, value);
	return err;
}

const char *pmu_snapshot_metric_detail(const struct pmu_snapshot *snapshot, size_t row,
				       size_t metric)
{
	const struct pmui_gauge *gauge;
	struct pmu_metric_value value;
	char cause[PMUI_MESSAGE_SIZE];
	size_t worst;

	if (check_row(snapshot, row) || metric >= snapshot->origin.session->nr_gauges)
		return NULL;
	gauge = &snapshot->origin.session->gauges[metric];
	worst = evaluate(snapshot, row, gauge, &value);
	if (gauge->explanation || value.status == PMU_STATUS_EXACT)
		return gauge->explanation;
	if (value.reason == PMU_REASON_UNDEFINED)
		return "its formula divides by zero";

	snprintf(cause, sizeof(cause), "%s", detail_of(snapshot, row, worst));
	snprintf(detail, sizeof(detail), "%.100s: %.400s",
		 snapshot->origin.session->members[worst].event.info.name, cause);
	return detail;
}
