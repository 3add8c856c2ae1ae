// SPDX-License-Identifier: MIT
/* perf stat -j: an object a line.  It is spaced as perf's is, for scripts that use grep. */
#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "format/json_writer.h"
#include "format/perf/perf.h"

static void put_string(FILE *out, const char *key, const char *text)
{
	fprintf(out, "\"%s\" : ", key);
	json_string(&(struct json){ .out = out }, NULL, text);
}

/* perf's last key is always there, so those before it end with a comma, and ours begin with one. */
static void put_before(FILE *out, const char *key, const char *text)
{
	put_string(out, key, text);
	fputs(", ", out);
}

static void put_after(FILE *out, const char *key, const char *text)
{
	fputs(", ", out);
	put_string(out, key, text);
}

static void put_place(FILE *out, const struct perf_table *table, const struct perf_line *line)
{
	static const char *const keys[] = {
		[PERF_BY_CORE] = "core",
		[PERF_BY_SOCKET] = "socket",
		[PERF_BY_THREAD] = "thread",
	};
	uint64_t time_ns = table->result->time_ns;

	if (table->result->is_interval)
		fprintf(out, "\"interval\" : %" PRIu64 ".%09" PRIu64 ", ", time_ns / NSEC_PER_SEC,
			time_ns % NSEC_PER_SEC);
	if (table->layout == PERF_BY_CPU)
		fprintf(out, "\"cpu\" : \"%d\", ", line->where->cpu);
	else if (table->layout != PERF_SUMMED)
		put_before(out, keys[table->layout], perf_label_of(table, line).text);
	if (perf_shows_nr_cpus(table))
		fprintf(out, "\"aggregate-number\" : %d, ", line->where->nr_cpus);
}

static void put_count(FILE *out, const struct perf_count *count)
{
	char name[strlen(count->event) + strlen(count->suffix) + 1];

	if (count->absence)
		put_before(out, "counter-value", count->absence);
	else
		fprintf(out, "\"counter-value\" : \"%Lf\", ", count->value);
	put_before(out, "unit", count->unit);
	snprintf(name, sizeof(name), "%s%s", count->event, count->suffix);
	put_before(out, "event", name);
}

static void put_quality(FILE *out, const struct perf_table *table, const struct perf_count *count)
{
	if (table->has_spread)
		fprintf(out, "\"variance\" : %.2f, ", count->percent_spread);
	fprintf(out, "\"event-runtime\" : %" PRIu64 ", \"pcnt-running\" : %.2f, ",
		count->running_ns, count->percent_running);
}

/* A line with no ratio has perf's 0, but a metric that was asked for must not seem to be 0. */
static void put_ratio(FILE *out, const struct perf_ratio *ratio)
{
	if (ratio->name && !perf_ratio_has_value(ratio))
		fputs("\"metric-value\" : null, ", out);
	else
		fprintf(out, "\"metric-value\" : %f, ", ratio->value);
	put_string(out, "metric-unit", perf_ratio_title(ratio).text);
}

static void put_statuses(FILE *out, const struct perf_line *line)
{
	const struct result_metric *metric = line->ratio.metric;

	if (line->count.status != PMU_STATUS_EXACT) {
		put_after(out, "status", pmu_status_name(line->count.status));
		put_after(out, "reason", pmu_reason_name(line->count.reason));
		put_after(out, "detail", line->count.detail);
	}
	if (metric && metric->status != PMU_STATUS_EXACT) {
		put_after(out, "metric-status", pmu_status_name(metric->status));
		put_after(out, "metric-reason", pmu_reason_name(metric->reason));
		put_after(out, "metric-detail", metric->detail);
	}
}

static void put_line(FILE *out, const struct perf_table *table, const struct perf_line *line)
{
	put_place(out, table, line);
	if (line->count.event)
		put_count(out, &line->count);
	if (line->cgroup)
		put_before(out, "cgroup", line->cgroup);
	if (line->count.event)
		put_quality(out, table, &line->count);
	put_ratio(out, &line->ratio);
	put_statuses(out, line);
}

void perf_json_print(FILE *out, const struct perf_table *table)
{
	for (size_t i = 0; i < table->nr_lines; i++) {
		fputc('{', out);
		put_line(out, table, &table->lines[i]);
		/* On a line of its own, it would lack the keys that readers expect. */
		if (table->note && i == table->nr_lines - 1)
			put_after(out, "note", table->note);
		fputs("}\n", out);
	}
}
