// SPDX-License-Identifier: MIT
/* A header, and then a line for each row, quoted as RFC 4180 says. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "format/csv_writer.h"
#include "format/fields.h"
#include "format/format.h"

struct line {
	FILE *out;
	bool begun;
	const struct style *style;
};

static void begin_cell(struct line *line)
{
	if (line->begun)
		fputc(',', line->out);
	line->begun = true;
}

static void put_name(void *data, struct field field)
{
	struct line *line = data;

	begin_cell(line);
	fputs(field.name, line->out);
}

static void put_value(void *data, struct field field)
{
	struct line *line = data;

	begin_cell(line);
	if (field.text)
		csv_put_text(line->out, field.text);
	else if (field.number.kind == QUANTITY_WHOLE)
		fprintf(line->out, "%" PRIu64, field.number.whole);
	else if (field.number.kind == QUANTITY_REAL && isfinite(field.number.real))
		fprintf(line->out, "%.15g", field.number.real);
}

static void end_line(struct line *line, field_visitor *visit)
{
	const struct style *style = line->style;

	if (style->shows_rank)
		visit(line,
		      (struct field){ "rank", .number = { QUANTITY_WHOLE, .whole = style->rank } });
	fputc('\n', line->out);
	line->begun = false;
}

/* With --regions, every line has these columns too. */
static void visit_extras(const struct result_region *region, const struct result_row *self,
			 const char *mark, field_visitor *visit, struct line *line)
{
	const char *status = self->event ? pmu_status_name(self->count.status) : NULL;

	fields_visit_region(region, visit, line);
	visit(line, (struct field){ "self_value", .number = self->value });
	visit(line, (struct field){ "self_status", .text = status });
	visit(line, (struct field){ "mark", .text = mark });
}

static const struct result_row no_row;

static void end_plain_line(const struct result *result, field_visitor *visit, struct line *line)
{
	if (result->regions) {
		visit_extras(NULL, &no_row, NULL, visit, line);
		visit(line, (struct field){ .name = "marks" });
		visit(line, (struct field){ .name = "last_value" });
	}
	end_line(line, visit);
}

/* Of a row's fields, a line with no count has only its thread's. */
static void put_thread_only(void *line, struct field field)
{
	bool is_wanted = !strcmp(field.name, "pid") || !strcmp(field.name, "tid");

	put_value(line, is_wanted ? field : (struct field){ 0 });
}

static void put_no_count(struct line *line, const struct result *result,
			 const struct result_region *name)
{
	fields_visit_row(result, &(struct result_row){ .where = name->where }, put_thread_only,
			 line);
}

static void print_region(struct line *line, const struct result *result,
			 const struct result_region *region)
{
	for (size_t i = 0; i < (region->nr_rows ?: 1); i++) {
		if (region->nr_rows)
			fields_visit_row(result, &region->totals[i], put_value, line);
		else
			put_no_count(line, result, region);
		visit_extras(region, region->nr_rows ? &region->selves[i] : &no_row, NULL,
			     put_value, line);
		fputs(",,", line->out);
		end_line(line, put_value);
	}
}

static void print_mark(struct line *line, const struct result *result,
		       const struct result_region *mark)
{
	put_no_count(line, result, mark);
	visit_extras(NULL, &no_row, mark->name, put_value, line);
	fprintf(line->out, ",%" PRIu64 ",%" PRId64, mark->marks, mark->last_mark);
	end_line(line, put_value);
}

static void print_result(FILE *out, const struct result *result, const struct style *style)
{
	/* Metrics that appear unasked would surprise whoever expects a line for each event. */
	size_t nr_metrics = result->config && result->config->metrics ? result->nr_metrics : 0;
	struct line line = { .out = out, .style = style };

	if (!style->continues) {
		fields_visit_row(result, &no_row, put_name, &line);
		end_plain_line(result, put_name, &line);
	}
	for (size_t i = 0; i < result->nr_rows; i++) {
		fields_visit_row(result, &result->rows[i], put_value, &line);
		end_plain_line(result, put_value, &line);
	}
	for (size_t i = 0; i < nr_metrics; i++) {
		fields_visit_metric_as_row(result, &result->metrics[i], put_value, &line);
		end_plain_line(result, put_value, &line);
	}
	for (size_t i = 0; i < result->nr_regions; i++) {
		if (result_is_region(&result->regions[i]))
			print_region(&line, result, &result->regions[i]);
		if (result->regions[i].marks)
			print_mark(&line, result, &result->regions[i]);
	}
}

static void print_seat(FILE *out, const struct plan_event *event, const struct plan_seat *seat)
{
	fprintf(out, "%zu,", event->set);
	csv_put_text(out, event->name);
	fprintf(out, ",%s,", seat->counter.text);
	csv_put_text(out, seat->core_type ?: "");
	fprintf(out, ",%s\n", event->in_conflict ? "true" : "false");
}

static void print_plan(FILE *out, const struct plan *plan)
{
	fputs("set,event,counter,core_type,conflict\n", out);
	for (size_t i = 0; plan->nr_sets && i < plan->nr_events; i++)
		for (size_t seat = 0; seat < plan->events[i].nr_seats; seat++)
			print_seat(out, &plan->events[i], &plan->events[i].seats[seat]);
}

const struct format format_csv = {
	.name = "csv",
	.is_for_programs = true,
	.omits_note = true,
	.print = print_result,
	.print_plan = print_plan,
};
