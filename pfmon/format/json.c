// SPDX-License-Identifier: MIT
/* A result or a plan as one JSON object, in which every field is always present. */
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

static void put_row(struct json *json, const struct result_row *row)
{
	json_open(json, NULL, '{');
	json_string(json, "event", row->event);
	put_quantity(json, "value", row->value);
	json_string(json, "unit", row->unit);
	json_uint(json, "raw", row->count.raw);
	json_string(json, "levels", row->levels);
	json_string(json, "status", pmu_status_name(row->count.status));
	json_string(json, "reason", pmu_reason_name(row->count.reason));
	json_string(json, "detail", row->detail);
	json_uint(json, "enabled_ns", row->count.enabled_ns);
	json_uint(json, "running_ns", row->count.running_ns);
	json_real(json, "coverage", row->coverage);
	put_optional(json, "cpu", row->where.cpu);
	put_optional(json, "pid", row->where.pid);
	put_optional(json, "tid", row->where.tid);
	json_null(json, "cgroup");
	put_shares(json, row);
	json_close(json, '}');
}

static void put_metric(struct json *json, const struct result_metric *metric)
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
	put_optional(json, "cpu", metric->where.cpu);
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
	json_string(json, "backend", pmu_backend_name(result->backend));
	json_string(json, "host", result->identity.system.nodename);
	json_string(json, "cpu_model", result->cpu_model);
	put_optional(json, "rank", result->identity.rank);
	json_uint(json, "exit_status", result->exit_status);
	put_optional(json, "signal", result->signal ?: -1);
	json_uint(json, "elapsed_ns", result->elapsed_ns);
	json_uint(json, "passes", result->nr_passes);
}

static void print_result(FILE *out, const struct result *result, const struct style *style)
{
	struct json json = { .out = out };

	json_open(&json, NULL, '{');
	put_run(&json, result);
	json_open(&json, "counts", '[');
	for (size_t i = 0; i < result->nr_rows; i++)
		put_row(&json, &result->rows[i]);
	json_close(&json, ']');
	json_open(&json, "metrics", '[');
	for (size_t i = 0; i < result->nr_metrics; i++)
		put_metric(&json, &result->metrics[i]);
	json_close(&json, ']');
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
