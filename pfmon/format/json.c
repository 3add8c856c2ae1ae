// SPDX-License-Identifier: MIT
/* A result or a plan as one JSON object, on one line. */
#include "format/fields.h"
#include "format/format.h"
#include "format/json_writer.h"

#define SCHEMA_VERSION 1

/* A negative number stands for none. */
static void put_optional(struct json *json, const char *key, int number)
{
	if (number < 0)
		json_null(json, key);
	else
		json_uint(json, key, number);
}

static void put_quantity(struct json *json, const char *key, struct quantity quantity)
{
	if (quantity.kind == QUANTITY_WHOLE)
		json_uint(json, key, quantity.whole);
	else if (quantity.kind == QUANTITY_REAL)
		json_real(json, key, quantity.real);
	else
		json_null(json, key);
}

static void put_shares(struct json *json, const struct result_row *row)
{
	json_open(json, "core_types", '{');
	for (size_t i = 0; i < row->nr_shares; i++)
		put_quantity(json, row->shares[i].core_type, row->shares[i].value);
	json_close(json, '}');
}

static void put_field(void *json, struct field field)
{
	if (field.text)
		json_string(json, field.name, field.text);
	else
		put_quantity(json, field.name, field.number);
}

static void put_runs(struct json *json, const char *key, const struct runs *runs)
{
	if (!runs->nr)
		return;
	json_open(json, key, '[');
	for (size_t i = 0; i < runs->nr; i++)
		put_quantity(json, NULL, runs->values[i]);
	json_close(json, ']');
}

static void put_row(struct json *json, const struct result *result, const struct result_row *row)
{
	json_open(json, NULL, '{');
	fields_visit_row(result, row, put_field, json);
	put_shares(json, row);
	put_runs(json, "runs", &row->runs);
	json_close(json, '}');
}

static void put_rows(struct json *json, const char *key, const struct result *result,
		     const struct result_row *rows, size_t nr)
{
	json_open(json, key, '[');
	for (size_t i = 0; i < nr; i++)
		put_row(json, result, &rows[i]);
	json_close(json, ']');
}

static void put_region(struct json *json, const struct result *result,
		       const struct result_region *region)
{
	json_open(json, NULL, '{');
	fields_visit_region(region, put_field, json);
	put_optional(json, "pid", region->where.pid);
	put_optional(json, "tid", region->where.tid);
	put_rows(json, "counts", result, region->totals, region->nr_rows);
	put_rows(json, "self_counts", result, region->selves, region->nr_rows);
	json_close(json, '}');
}

static void put_mark(struct json *json, const struct result_region *mark)
{
	json_open(json, NULL, '{');
	json_string(json, "mark", mark->name);
	json_uint(json, "calls", mark->marks);
	json_int(json, "last_value", mark->last_mark);
	put_optional(json, "pid", mark->where.pid);
	put_optional(json, "tid", mark->where.tid);
	json_close(json, '}');
}

static void put_regions(struct json *json, const struct result *result)
{
	json_open(json, "regions", '[');
	for (size_t i = 0; i < result->nr_regions; i++)
		if (result_is_region(&result->regions[i]))
			put_region(json, result, &result->regions[i]);
	json_close(json, ']');
	json_open(json, "marks", '[');
	for (size_t i = 0; i < result->nr_regions; i++)
		if (result->regions[i].marks)
			put_mark(json, &result->regions[i]);
	json_close(json, ']');
}

static void put_metric(struct json *json, const struct result *result,
		       const struct result_metric *metric)
{
	json_open(json, NULL, '{');
	json_string(json, "metric", metric->name);
	json_string(json, "name", metric->name);
	json_string(json, "group", metric->group);
	put_quantity(json, "value", metric->value);
	json_string(json, "unit", metric->unit);
	json_string(json, "status", pmu_status_name(metric->status));
	json_string(json, "reason", pmu_reason_name(metric->reason));
	json_string(json, "detail", metric->detail);
	fields_visit_context(result, &metric->where, &metric->runs, put_field, json);
	put_runs(json, "runs", &metric->runs);
	json_close(json, '}');
}

static void put_seats(struct json *json, const struct plan_event *event, bool is_mixed)
{
	json_open(json, NULL, '{');
	json_string(json, "event", event->name);
	json_string(json, "counter", event->seats[0].counter.text);
	if (is_mixed) {
		json_open(json, "core_types", '{');
		for (size_t i = 0; i < event->nr_seats; i++)
			json_string(json, event->seats[i].core_type, event->seats[i].counter.text);
		json_close(json, '}');
	}
	json_close(json, '}');
}

static void put_set(struct json *json, const struct plan *plan, size_t set)
{
	json_open(json, NULL, '[');
	for (size_t i = 0; i < plan->nr_events; i++)
		if (plan->events[i].set == set)
			put_seats(json, &plan->events[i], plan->is_mixed);
	json_close(json, ']');
}

static void put_plan(struct json *json, const struct plan *plan)
{
	json_open(json, NULL, '{');
	json_open(json, "sets", '[');
	for (size_t set = 0; set < plan->nr_sets; set++)
		put_set(json, plan, set);
	json_close(json, ']');
	json_open(json, "conflict", '[');
	for (size_t i = 0; i < plan->nr_events; i++)
		if (plan->events[i].in_conflict)
			json_string(json, NULL, plan->events[i].name);
	json_close(json, ']');
	json_string(json, "detail", plan->conflict);
	json_bool(json, "fewest", plan->is_fewest);
	json_string(json, "cpus", plan->cpus);
	json_close(json, '}');
}

static void put_run(struct json *json, const struct result *result)
{
	json_uint(json, "version", SCHEMA_VERSION);
	json_string(json, "backend", result->backend ? pmu_backend_name(result->backend) : NULL);
	json_string(json, "host", result->identity.system.nodename);
	json_string(json, "cpu_model", result->cpu_model);
	put_optional(json, "rank", result->identity.rank);
	put_optional(json, "exit_status", result->is_ongoing ? -1 : result->exit_status);
	put_optional(json, "signal", result->signal ?: -1);
	json_uint(json, "elapsed_ns", result->elapsed_ns);
	json_uint(json, "passes", result->nr_passes);
}

static void put_times(struct json *json, const struct result *result, const struct style *style)
{
	put_runs(json, "elapsed_runs_ns", &result->elapsed_runs);
	if (result->is_interval) {
		json_uint(json, "interval", result->interval_number);
		json_uint(json, "time_ns", result->time_ns);
	}
	if (style->show_time && fields_has_cpu_times(result)) {
		json_uint(json, "user_ns", result->user_ns);
		json_uint(json, "system_ns", result->system_ns);
	}
}

static void print_result(FILE *out, const struct result *result, const struct style *style)
{
	struct json json = { .out = out };

	json_open(&json, NULL, '{');
	put_run(&json, result);
	put_times(&json, result, style);
	put_rows(&json, "counts", result, result->rows, result->nr_rows);
	json_open(&json, "metrics", '[');
	for (size_t i = 0; i < result->nr_metrics; i++)
		put_metric(&json, result, &result->metrics[i]);
	json_close(&json, ']');
	if (result->regions)
		put_regions(&json, result);
	json_open(&json, "plans", '[');
	for (const struct plan *plan = result->plans; plan; plan = plan->next)
		put_plan(&json, plan);
	json_close(&json, ']');
	json_string(&json, "note", result->note);
	json_close(&json, '}');
	fputc('\n', out);
}

static void print_plan(FILE *out, const struct plan *plan)
{
	struct json json = { .out = out };

	put_plan(&json, plan);
	fputc('\n', out);
}

const struct format format_json = {
	.name = "json",
	.shows_host = true,
	.is_for_programs = true,
	.print = print_result,
	.print_plan = print_plan,
};
