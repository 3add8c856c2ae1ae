// SPDX-License-Identifier: MIT
#include "format/fields.h"

static struct field text(const char *name, const char *value)
{
	return (struct field){ name, .text = value };
}

static struct field whole(const char *name, uint64_t value, bool applies)
{
	return (struct field){ name, .number = { applies ? QUANTITY_WHOLE : QUANTITY_NONE,
						 .whole = value } };
}

static struct field real(const char *name, double value, bool applies)
{
	return (struct field){ name, .number = { applies ? QUANTITY_REAL : QUANTITY_NONE,
						 .real = value } };
}

static struct field id(const char *name, int value)
{
	return whole(name, value, value >= 0);
}

void fields_visit_context(const struct result *result, const struct place *where,
			  const struct runs *runs, field_visitor *visit, void *data)
{
	visit(data, id("cpu", where->cpu));
	visit(data, id("pid", where->pid));
	visit(data, id("tid", where->tid));
	visit(data, text("cgroup", where->cgroup));
	visit(data, id("ppid", where->ppid));
	visit(data, text("command", where->command));
	visit(data, id("exec", where->exec_number));
	visit(data, whole("time_ns", result->time_ns, result->is_interval));
	visit(data, real("spread", runs->spread, fields_has_spread(runs)));
}

static void visit_row(const struct result *result, const struct result_row *row, bool is_count,
		      field_visitor *visit, void *data)
{
	visit(data, text("event", row->event));
	visit(data, (struct field){ "value", .number = row->value });
	visit(data, text("unit", row->unit));
	visit(data, whole("raw", row->count.raw, is_count));
	visit(data, text("levels", row->levels));
	visit(data, text("status", pmu_status_name(row->count.status)));
	visit(data, text("reason", pmu_reason_name(row->count.reason)));
	visit(data, text("detail", row->detail));
	visit(data, whole("enabled_ns", row->count.enabled_ns, is_count));
	visit(data, whole("running_ns", row->count.running_ns, is_count));
	visit(data, real("coverage", row->coverage, is_count));
	fields_visit_context(result, &row->where, &row->runs, visit, data);
}

void fields_visit_row(const struct result *result, const struct result_row *row,
		      field_visitor *visit, void *data)
{
	visit_row(result, row, true, visit, data);
}

void fields_visit_metric_as_row(const struct result *result, const struct result_metric *metric,
				field_visitor *visit, void *data)
{
	const struct result_row row = {
		.event = metric->name,
		.unit = metric->unit,
		.value = metric->value,
		.count = { .status = metric->status, .reason = metric->reason },
		.detail = metric->detail,
		.where = metric->where,
		.runs = metric->runs,
	};

	visit_row(result, &row, false, visit, data);
}

void fields_visit_region(const struct result_region *region, field_visitor *visit, void *data)
{
	static const struct result_region none;
	const struct result_region *its = region ?: &none;

	visit(data, text("region", its->name));
	visit(data, whole("calls", its->calls, region));
	visit(data, whole("total_ns", its->total_ns, region));
	visit(data, whole("self_ns", its->self_ns, region));
	visit(data, whole("threads", its->nr_threads, region));
	visit(data, whole("unfinished", its->unfinished, region));
	visit(data, whole("unmatched_ends", its->stray_ends, region));
	visit(data, whole("overlaps", its->overlaps, region));
}

bool fields_has_spread(const struct runs *runs)
{
	for (size_t i = 0; i < runs->nr; i++)
		if (runs->values[i].kind == QUANTITY_NONE)
			return false;
	return runs->nr > 1;
}
