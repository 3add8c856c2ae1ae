// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/message.h"
#include "base/strings.h"
#include "count/rows.h"
#include "count/session.h"

struct reading {
	const struct count_config *config;
	struct pmu_session *session;
	size_t nr_events;
	size_t nr_metrics;
	bool *left_out; /* by event */

	/* The part in hand. */
	const struct part *part;
	struct pmu_snapshot *snapshot;
};

static struct quantity quantity_of(const struct pmu_count *count, const struct pmu_event *event)
{
	if (count->status == PMU_STATUS_UNAVAILABLE)
		return (struct quantity){ QUANTITY_NONE };
	if (event->scale == 1)
		return (struct quantity){ QUANTITY_WHOLE, .whole = count->value };
	return (struct quantity){ QUANTITY_REAL, .real = (double)count->value * event->scale };
}

static double coverage_of(const struct pmu_count *count)
{
	if (count->status == PMU_STATUS_UNAVAILABLE)
		return 0;
	/* This includes a task that never ran, of which nothing was missed. */
	if (count->running_ns >= count->enabled_ns)
		return 1;
	return (double)count->running_ns / (double)count->enabled_ns;
}

static const char *levels_name(uint32_t levels)
{
	if (levels & PMU_LEVEL_USER)
		return levels & PMU_LEVEL_KERNEL ? "uk" : "u";
	return levels & PMU_LEVEL_KERNEL ? "k" : "";
}

static int add_share(struct result_row *row, const char *core_type, struct quantity value)
{
	if (array_make_room(&row->shares, row->nr_shares, sizeof(*row->shares)))
		return -ENOMEM;
	row->shares[row->nr_shares].value = value;
	return string_copy(&row->shares[row->nr_shares++].core_type, core_type);
}

static int read_shares(struct result_row *row, struct reading *reading, size_t index)
{
	const struct pmu_event *event = pmu_session_event(reading->session, index);
	struct pmu_count count;
	const char *name;
	int err = 0;

	for (size_t type = 0; !err && (name = pmu_snapshot_core_type(reading->snapshot, type));
	     type++)
		if (!pmu_snapshot_count(reading->snapshot, PMU_TOTAL, index, type, &count))
			err = add_share(row, name, quantity_of(&count, event));
	return err;
}

int row_describe(struct result_row *row, const struct pmu_event *event, const struct place *where,
		 const char *detail)
{
	row->levels = levels_name(event->levels);
	row->value = quantity_of(&row->count, event);
	row->coverage = coverage_of(&row->count);
	if (place_copy(&row->where, where) || string_copy(&row->event, event->name) ||
	    string_copy(&row->unit, event->unit))
		return -ENOMEM;
	return string_copy(&row->detail, detail);
}

/* Some events are not counted in every part: a thread has no energy of its own. */
static int read_row(struct result *result, struct reading *reading, size_t index)
{
	const struct pmu_event *event = pmu_session_event(reading->session, index);
	struct result_row *row = &result->rows[result->nr_rows];
	int err;

	err = pmu_snapshot_count(reading->snapshot, PMU_TOTAL, index, PMU_TOTAL, &row->count);
	if (err)
		return err == -ENODATA ? 0 : session_check(err);

	result->nr_rows++;
	if (row_describe(row, event, &reading->part->where,
			 pmu_snapshot_count_detail(reading->snapshot, PMU_TOTAL, index)))
		return -ENOMEM;
	return read_shares(row, reading, index);
}

static int read_metric(struct result *result, struct reading *reading, size_t index)
{
	const struct pmu_metric *info = pmu_session_metric(reading->session, index);
	struct result_metric *metric = &result->metrics[result->nr_metrics];
	struct pmu_metric_value value;
	int err;

	err = pmu_snapshot_metric(reading->snapshot, PMU_TOTAL, index, &value);
	if (err)
		return err == -ENODATA ? 0 : session_check(err);

	result->nr_metrics++;
	if (value.status != PMU_STATUS_UNAVAILABLE)
		metric->value = (struct quantity){ QUANTITY_REAL, .real = value.value };
	metric->status = value.status;
	metric->reason = value.reason;
	if (place_copy(&metric->where, &reading->part->where) ||
	    string_copy(&metric->name, info->name) || string_copy(&metric->group, info->group) ||
	    string_copy(&metric->unit, info->unit))
		return -ENOMEM;
	return string_copy(&metric->detail,
			   pmu_snapshot_metric_detail(reading->snapshot, PMU_TOTAL, index));
}

static bool is_given_to_regions(const struct reading *reading, const struct pmu_count *total)
{
	return reading->config->regions && total->reason == PMU_REASON_NO_COUNTER;
}

/* Why an event gets no row; or NULL. */
static const char *why_left_out(const struct reading *reading, struct pmu_snapshot *whole,
				size_t index)
{
	struct pmu_count total;

	if (pmu_snapshot_count(whole, PMU_TOTAL, index, PMU_TOTAL, &total))
		return NULL;
	if (is_given_to_regions(reading, &total))
		return "the regions need the counters, so these have no total";
	if (count_config_has_default_events(reading->config) && count_is_beyond_machine(&total))
		return pmu_snapshot_count_detail(whole, PMU_TOTAL, index);
	return NULL;
}

/* Names all the events that are left out, with the reason for the first. */
static int leave_out(struct result *result, struct reading *reading, struct pmu_snapshot *whole)
{
	size_t first = 0;
	int err = 0;

	for (size_t i = 0; !err && i < reading->nr_events; i++) {
		reading->left_out[i] = why_left_out(reading, whole, i);
		if (!reading->left_out[i])
			continue;
		if (!result->note) {
			first = i;
			err = string_copy(&result->note, "left out");
		}
		if (!err)
			err = string_append(&result->note, i == first ? " " : ", ",
					    pmu_session_event(reading->session, i)->name);
	}
	if (err || !result->note)
		return err;
	return string_append(&result->note, ": ", why_left_out(reading, whole, first));
}

/* An interval has no rows for tasks that had ended before it. */
static bool is_history(const struct result *result, const struct reading *reading)
{
	struct pmu_count count;

	if (!result->is_interval || !reading->part->has_ended)
		return false;
	for (size_t i = 0; i < reading->nr_events; i++)
		if (!pmu_snapshot_count(reading->snapshot, PMU_TOTAL, i, PMU_TOTAL, &count) &&
		    count.enabled_ns)
			return false;
	return true;
}

static int read_part(struct result *result, struct reading *reading)
{
	int err = 0;

	if (is_history(result, reading))
		return 0;
	for (size_t i = 0; i < reading->nr_events && !err; i++)
		if (!reading->left_out[i])
			err = read_row(result, reading, i);
	for (size_t i = 0; i < reading->nr_metrics && !err; i++)
		err = read_metric(result, reading, i);
	return err;
}

static int read_parts(struct result *result, struct reading *reading, const struct parts *parts,
		      struct pmu_snapshot *whole)
{
	int err;

	result->rows = calloc(parts->nr * reading->nr_events + 1, sizeof(*result->rows));
	result->metrics = calloc(parts->nr * reading->nr_metrics + 1, sizeof(*result->metrics));
	reading->left_out = calloc(reading->nr_events + 1, sizeof(*reading->left_out));
	if (!result->rows || !result->metrics || !reading->left_out)
		return fail_no_memory();

	err = leave_out(result, reading, whole);
	for (size_t i = 0; i < parts->nr && !err; i++) {
		reading->part = &parts->all[i];
		err = session_check(pmu_snapshot_select(
			&reading->snapshot, whole, reading->part->rows, reading->part->nr_rows));
		if (err)
			break;
		err = read_part(result, reading);
		pmu_snapshot_free(reading->snapshot);
	}
	return err;
}

int rows_read(struct result *result, const struct source *source, struct pmu_snapshot *snapshot)
{
	struct reading reading = { source->config, source->session,
				   .nr_events = pmu_session_nr_events(source->session) };
	struct parts parts;
	int err;

	while (pmu_session_metric(source->session, reading.nr_metrics))
		reading.nr_metrics++;
	err = parts_find(&parts, source, snapshot);
	err = err ?: read_parts(result, &reading, &parts, snapshot);
	parts_free(&parts);
	free(reading.left_out);
	return err ?: result_add_note(result, pmu_session_notice(source->session));
}
