// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/message.h"
#include "base/strings.h"
#include "count/rows.h"
#include "count/session.h"

struct reading {
	const struct count_config *config;
	struct pmu_session *session;
	struct pmu_snapshot *snapshot;
	size_t nr_events;
	size_t nr_metrics;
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
	struct result_share *shares;

	shares = reallocarray(row->shares, row->nr_shares + 1, sizeof(*shares));
	if (!shares)
		return fail_no_memory();
	row->shares = shares;
	shares[row->nr_shares] = (struct result_share){ strdup(core_type), value };
	return shares[row->nr_shares++].core_type ? 0 : fail_no_memory();
}

static int read_shares(struct result_row *row, struct reading *reading, size_t part, size_t index)
{
	const struct pmu_event *event = pmu_session_event(reading->session, index);
	struct pmu_count count;
	const char *name;
	int err = 0;

	for (size_t type = 0; !err && (name = pmu_snapshot_core_type(reading->snapshot, type));
	     type++) {
		err = pmu_snapshot_count(reading->snapshot, part, index, type, &count);
		if (err == -ENODATA)
			err = 0;
		else
			err = session_check(err) ?:
						   add_share(row, name, quantity_of(&count, event));
	}
	return err;
}

/* A part is one of the snapshot's rows, or PMU_TOTAL. */
static struct pmu_row place_of(const struct reading *reading, size_t part)
{
	static const struct pmu_row everywhere = { .cpu = -1, .pid = -1, .tid = -1 };

	return part == PMU_TOTAL ? everywhere : *pmu_snapshot_row(reading->snapshot, part);
}

static int read_row(struct result_row *row, struct reading *reading, size_t part, size_t index)
{
	const struct pmu_event *event = pmu_session_event(reading->session, index);
	int err;

	err = pmu_snapshot_count(reading->snapshot, part, index, PMU_TOTAL, &row->count);
	if (err)
		return session_check(err);
	row->levels = levels_name(event->levels);
	row->value = quantity_of(&row->count, event);
	row->coverage = coverage_of(&row->count);
	row->where = place_of(reading, part);
	if (string_copy(&row->event, event->name) || string_copy(&row->unit, event->unit) ||
	    string_copy(&row->detail, pmu_snapshot_detail(reading->snapshot, part, index)))
		return -ENOMEM;
	return read_shares(row, reading, part, index);
}

static int read_metric(struct result_metric *metric, struct reading *reading, size_t part,
		       size_t index)
{
	const struct pmu_metric *info = pmu_session_metric(reading->session, index);
	struct pmu_metric_value value;
	int err;

	err = pmu_snapshot_metric(reading->snapshot, part, index, &value);
	if (err)
		return session_check(err);
	if (value.status != PMU_STATUS_UNAVAILABLE)
		metric->value = (struct quantity){ QUANTITY_REAL, .real = value.value };
	metric->status = value.status;
	metric->reason = value.reason;
	metric->cpu = place_of(reading, part).cpu;
	if (string_copy(&metric->name, info->name) || string_copy(&metric->group, info->group) ||
	    string_copy(&metric->unit, info->unit))
		return -ENOMEM;
	return string_copy(&metric->detail,
			   pmu_snapshot_metric_detail(reading->snapshot, part, index));
}

/* Nobody asked for a default event, so one that the machine does not have gets no row. */
static bool is_left_out(struct reading *reading, size_t index)
{
	struct pmu_count total;

	if (!count_config_has_default_events(reading->config) ||
	    pmu_snapshot_count(reading->snapshot, PMU_TOTAL, index, PMU_TOTAL, &total))
		return false;
	return total.status == PMU_STATUS_UNAVAILABLE &&
	       (total.reason == PMU_REASON_NO_PMU || total.reason == PMU_REASON_UNSUPPORTED);
}

/* Names all the events that are left out, with the reason for @first. */
static int write_note(struct result *result, struct reading *reading, size_t first)
{
	size_t size;
	FILE *out = open_memstream(&result->note, &size);

	if (!out)
		return fail_no_memory();
	for (size_t i = first; i < reading->nr_events; i++)
		if (is_left_out(reading, i))
			fprintf(out, "%s%s", i == first ? "left out " : ", ",
				pmu_session_event(reading->session, i)->name);
	fprintf(out, ": %s", pmu_snapshot_detail(reading->snapshot, PMU_TOTAL, first));
	return fclose(out) ? fail_no_memory() : 0;
}

static int read_part(struct result *result, struct reading *reading, size_t part)
{
	int err = 0;

	for (size_t i = 0; i < reading->nr_events && !err; i++) {
		if (!is_left_out(reading, i))
			err = read_row(&result->rows[result->nr_rows++], reading, part, i);
		else if (!result->note)
			err = write_note(result, reading, i);
	}
	for (size_t i = 0; i < reading->nr_metrics && !err; i++)
		err = read_metric(&result->metrics[result->nr_metrics++], reading, part, i);
	return err;
}

static size_t count_parts(const struct pmu_snapshot *snapshot)
{
	size_t nr_parts = 1;

	while (pmu_snapshot_row(snapshot, nr_parts))
		nr_parts++;
	return nr_parts;
}

static int read_parts(struct result *result, struct reading *reading)
{
	bool apart = reading->config->system_wide && !reading->config->aggregate;
	size_t nr_parts = apart ? count_parts(reading->snapshot) : 1;
	int err = 0;

	result->rows = calloc(nr_parts * reading->nr_events + 1, sizeof(*result->rows));
	result->metrics = calloc(nr_parts * reading->nr_metrics + 1, sizeof(*result->metrics));
	if (!result->rows || !result->metrics)
		return fail_no_memory();
	for (size_t part = 0; part < nr_parts && !err; part++)
		err = read_part(result, reading, apart ? part : PMU_TOTAL);
	return err;
}

int rows_read(struct result *result, struct pmu_session *session, const struct count_config *config)
{
	struct reading reading = { config, session, .nr_events = pmu_session_nr_events(session) };
	int err;

	while (pmu_session_metric(session, reading.nr_metrics))
		reading.nr_metrics++;
	err = session_check(pmu_snapshot_take(&reading.snapshot, session));
	if (err)
		return err;
	err = read_parts(result, &reading);
	pmu_snapshot_free(reading.snapshot);
	return err ?: result_add_note(result, pmu_session_notice(session));
}
