// SPDX-License-Identifier: MIT
/* Arranges a result as the lines that perf would have, in perf's order. */
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/message.h"
#include "base/strings.h"
#include "cmd/stat/stat.h"

struct entry {
	uint64_t key[5]; /* lines come in the order of these */
	struct perf_line line;
};

struct builder {
	const struct stat_request *stat;
	const struct result *result;
	struct entry *entries;
	size_t nr_entries;
	const char **events; /* by position on the command line */
	size_t nr_events;
	size_t nr_defaults;
	const char *why_left_out;
	size_t next_metric;

	/* The place in hand. */
	struct stat_part part;
	size_t cgroup_number;
	size_t place_number; /* within the cgroup */
};

static bool same_cgroup(const struct place *a, const struct place *b)
{
	return !strcmp(a->cgroup ?: "", b->cgroup ?: "");
}

static bool same_place(const struct place *a, const struct place *b)
{
	return a->cpu == b->cpu && a->socket == b->socket && a->die == b->die &&
	       a->core == b->core && a->tid == b->tid && same_cgroup(a, b);
}

/* Cores and sockets keep their lines together.  Elsewhere events do, busiest thread first. */
static void set_key(struct entry *entry, const struct builder *builder, size_t position)
{
	enum perf_layout layout = builder->stat->layout;
	bool by_place = layout == PERF_BY_CORE || layout == PERF_BY_SOCKET;

	entry->key[0] = by_place ? builder->place_number : 0;
	entry->key[1] = builder->stat->for_each_cgroup ? builder->cgroup_number : 0;
	entry->key[2] = position;
	entry->key[3] = layout == PERF_BY_THREAD ? ~(uint64_t)(entry->line.count.value * 1000) : 0;
	entry->key[4] = builder->nr_entries;
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	for (size_t i = 0; i < ARRAY_SIZE(a->key); i++)
		if (a->key[i] != b->key[i])
			return a->key[i] < b->key[i] ? -1 : 1;
	return 0;
}

static void add_line(struct builder *builder, size_t position, struct perf_line line)
{
	const struct stat_request *stat = builder->stat;
	struct entry *entry = &builder->entries[builder->nr_entries];

	line.where = &builder->part.rows->where;
	if (stat->for_each_cgroup)
		line.cgroup = line.where->cgroup ?: "";
	if (stat->cgroups.nr) {
		line.cgroup = stat_cgroups_select(&stat->cgroups, position, line.where);
		if (!line.cgroup)
			return;
	}
	entry->line = line;
	set_key(entry, builder, position);
	builder->nr_entries++;
}

static void add_row(struct builder *builder, size_t position, const struct result_row *row)
{
	const struct count_config *config = &builder->stat->request.config;
	struct perf_line line = { .count = stat_count_of(row, config) };

	/* With -M alone, the column is for the metrics that were asked for. */
	if (config->events || !config->metrics)
		line.ratio = stat_ratio_of(row, builder->part, builder->result->elapsed_ns);
	add_line(builder, position, line);
}

/* A default event that the machine lacks has no row, but scripts expect its line. */
static void add_left_out(struct builder *builder, size_t from, size_t to)
{
	const struct result_row *last = &builder->part.rows[builder->part.nr_rows - 1];

	for (size_t i = from; i < to && i < builder->nr_defaults; i++) {
		struct result_row row = {
			.event = (char *)builder->events[i],
			.levels = last->levels,
			.count = { .status = PMU_STATUS_UNAVAILABLE,
				   .reason = PMU_REASON_UNSUPPORTED },
			.detail = (char *)builder->why_left_out,
		};

		add_row(builder, i, &row);
	}
}

/* A place may lack some events, and an event may be given twice. */
static size_t find_position(struct builder *builder, const char *event, size_t from)
{
	for (size_t i = from; i < builder->nr_events; i++)
		if (!strcmp(builder->events[i], event))
			return i;
	builder->events[builder->nr_events] = event;
	return builder->nr_events++;
}

/* It goes beside the place's last count if there is room, or else below it. */
static void add_metric(struct builder *builder, const struct result_metric *metric)
{
	struct entry *last = &builder->entries[builder->nr_entries - 1];

	if (last->line.ratio.name) {
		last[1] = last[0];
		last++;
		last->line.count = (struct perf_count){ NULL };
		last->key[ARRAY_SIZE(last->key) - 1] = builder->nr_entries++;
	}
	last->line.ratio = (struct perf_ratio){
		.name = metric->name,
		.value = metric->value.real,
		.decimals = metric->unit ? 1 : 2,
		.metric = metric,
	};
}

static void add_part(struct builder *builder)
{
	const struct result *result = builder->result;
	const struct result_row *rows = builder->part.rows;
	size_t next = 0;

	for (size_t i = 0; i < builder->part.nr_rows; i++) {
		size_t position = find_position(builder, rows[i].event, next);

		add_left_out(builder, next, position);
		add_row(builder, position, &rows[i]);
		next = position + 1;
	}
	add_left_out(builder, next, builder->nr_defaults);

	/* Without -M, the result's metrics only repeat perf's own ratios. */
	while (result->config->metrics && builder->next_metric < result->nr_metrics &&
	       same_place(&result->metrics[builder->next_metric].where, &rows->where))
		add_metric(builder, &result->metrics[builder->next_metric++]);
}

static struct stat_part part_at(const struct result *result, size_t first)
{
	struct stat_part part = { &result->rows[first], 1 };

	while (first + part.nr_rows < result->nr_rows &&
	       same_place(&part.rows->where, &part.rows[part.nr_rows].where))
		part.nr_rows++;
	return part;
}

static void add_parts(struct builder *builder)
{
	const struct result *result = builder->result;

	for (size_t i = 0; i < result->nr_rows; i += builder->part.nr_rows) {
		if (i && !same_cgroup(&result->rows[i - 1].where, &result->rows[i].where)) {
			builder->cgroup_number++;
			builder->place_number = 0;
		}
		builder->part = part_at(result, i);
		add_part(builder);
		builder->place_number++;
	}
}

static int list_defaults(struct builder *builder, struct stat_table *table)
{
	const char *defaults = builder->stat->default_events;

	/* There are fewer names than letters. */
	builder->events = calloc(builder->result->nr_rows + strlen(defaults ?: "") + 1,
				 sizeof(*builder->events));
	if (!builder->events)
		return fail_no_memory();
	if (string_copy(&table->events, defaults))
		return -ENOMEM;
	for (char *rest = table->events; rest;)
		builder->events[builder->nr_events++] = strsep(&rest, ",");
	builder->nr_defaults = builder->nr_events;
	return 0;
}

/* If events were left out, the note begins "left out EVENTS: WHY".  Their lines say that here. */
static int split_note(struct builder *builder, struct stat_table *table)
{
	const struct result *result = builder->result;
	char *rest;

	if (string_copy(&table->note, result->note))
		return -ENOMEM;
	rest = table->note;
	if (rest && builder->nr_defaults && !strncmp(rest, "left out ", strlen("left out "))) {
		const char *why = strstr(strsep(&rest, "\n"), ": ");

		builder->why_left_out = why ? why + strlen(": ") : NULL;
	}
	table->table.note = rest;
	return 0;
}

static int make_lines(struct builder *builder, struct perf_table *table)
{
	const struct result *result = builder->result;
	size_t most = result->nr_rows + result->nr_metrics + 1;

	for (size_t i = 0; i < result->nr_rows; i += part_at(result, i).nr_rows)
		most += builder->nr_defaults;
	builder->entries = calloc(most, sizeof(*builder->entries));
	table->lines = calloc(most, sizeof(*table->lines));
	if (!builder->entries || !table->lines)
		return fail_no_memory();

	add_parts(builder);
	qsort(builder->entries, builder->nr_entries, sizeof(*builder->entries), compare_entries);
	for (; table->nr_lines < builder->nr_entries; table->nr_lines++)
		table->lines[table->nr_lines] = builder->entries[table->nr_lines].line;
	return 0;
}

int stat_table_make(struct stat_table *table, const struct result *result,
		    const struct stat_request *stat)
{
	struct builder builder = { .stat = stat, .result = result };
	int err = 0;

	*table = (struct stat_table){ 0 };
	table->table = (struct perf_table){
		.result = result,
		.layout = stat->layout,
		.has_spread = result->config->nr_repeats,
		.elapsed_error_ns = result->elapsed_runs.spread * (double)result->elapsed_ns,
	};
	if (list_defaults(&builder, table) || split_note(&builder, table) ||
	    make_lines(&builder, &table->table))
		err = -ENOMEM;
	free(builder.entries);
	free(builder.events);
	return err;
}

void stat_table_free(struct stat_table *table)
{
	free(table->table.lines);
	free(table->events);
	free(table->note);
}
