// SPDX-License-Identifier: MIT
/* "COUNT EVENT" a line, with the CPU in front and anything more after a '#'. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/utf8.h"
#include "format/fields.h"
#include "format/format.h"
#include "format/number.h"
#include "format/ranked.h"
#include "format/text_header.h"
#include "format/text_plan.h"
#include "format/text_regions.h"

struct widths {
	int value;
	int event;
};

/* The remarks at the end of one line. */
struct remarks {
	FILE *out;
	enum number_style numbers;
	int padding; /* up to the column of the '#' */
	bool begun;
};

static void widen(int *width, const char *text)
{
	if (*width < (int)strlen(text))
		*width = (int)strlen(text);
}

static void fit_rows(struct widths *widths, const struct result_row *rows, size_t nr,
		     enum number_style numbers)
{
	for (size_t i = 0; i < nr; i++) {
		widen(&widths->value, number_spell(rows[i].value, numbers).text);
		widen(&widths->event, rows[i].event);
	}
}

static struct widths find_widths(const struct result *result, enum number_style numbers)
{
	struct widths widths = { 0 };

	fit_rows(&widths, result->rows, result->nr_rows, numbers);
	for (size_t i = 0; i < result->nr_regions; i++)
		fit_rows(&widths, result->regions[i].totals, result->regions[i].nr_rows, numbers);
	return widths;
}

/* Prints @subject, and then @more unless it is NULL. */
static void remark(struct remarks *remarks, const char *subject, const char *more)
{
	if (remarks->begun)
		fputs(", ", remarks->out);
	else
		fprintf(remarks->out, "%*s # ", remarks->padding, "");
	remarks->begun = true;

	utf8_print_safely(remarks->out, subject);
	if (more) {
		fputs(": ", remarks->out);
		utf8_print_safely(remarks->out, more);
	}
}

static void remark_on_place(struct remarks *remarks, const struct place *where)
{
	if (where->tid > 0) {
		remark(remarks, where->command ?: "?", NULL);
		fprintf(remarks->out, " (%d,%d,%d)", where->pid, where->tid, where->ppid);
		if (where->exec_number >= 0)
			fprintf(remarks->out, ", exec: %d", where->exec_number);
	}
	if (where->cgroup)
		remark(remarks, "cgroup", where->cgroup);
}

static void remark_on_spread(struct remarks *remarks, const struct runs *runs)
{
	if (!fields_has_spread(runs))
		return;
	remark(remarks, "+-", NULL);
	fprintf(remarks->out, " %.2f%% over %zu runs", 100 * runs->spread, runs->nr);
}

static void remark_on_scaling(struct remarks *remarks, const struct result_row *row)
{
	struct quantity raw = { QUANTITY_WHOLE, .whole = row->count.raw };

	remark(remarks, "raw", number_spell(raw, remarks->numbers).text);
	fprintf(remarks->out, ", coverage: %.1f%%", 100 * row->coverage);
}

/* @self is a region's exclusive count, or NULL. */
static void remark_on_row(struct remarks *remarks, const struct result_row *row,
			  const struct result_row *self)
{
	if (row->unit && row->value.kind != QUANTITY_NONE)
		remark(remarks, row->unit, NULL);
	if (!self)
		remark_on_place(remarks, &row->where);
	else if (row->value.kind != QUANTITY_NONE)
		remark(remarks, "self", number_spell(self->value, remarks->numbers).text);
	remark_on_spread(remarks, &row->runs);
	for (size_t i = 0; row->nr_shares > 1 && i < row->nr_shares; i++)
		remark(remarks, row->shares[i].core_type,
		       number_spell(row->shares[i].value, remarks->numbers).text);
	if (row->count.status == PMU_STATUS_ESTIMATED)
		remark_on_scaling(remarks, row);
	if (row->count.status != PMU_STATUS_EXACT)
		remark(remarks, pmu_status_name(row->count.status), row->detail);
}

static void print_row(FILE *out, const struct result_row *row, const struct result_row *self,
		      struct widths widths, enum number_style numbers)
{
	struct remarks remarks = { out, numbers,
				   .padding = widths.event - (int)strlen(row->event) };

	if (row->where.cpu >= 0)
		fprintf(out, "CPU%-4d ", row->where.cpu);
	fprintf(out, "%*s ", widths.value, number_spell(row->value, numbers).text);
	utf8_print_safely(out, row->event);
	remark_on_row(&remarks, row, self);
	fputc('\n', out);
}

static void print_metric(FILE *out, const struct result_metric *metric, enum number_style numbers)
{
	struct remarks remarks = { out, numbers, .begun = true };

	fputs("# ", out);
	if (metric->where.cpu >= 0)
		fprintf(out, "CPU%-4d ", metric->where.cpu);
	utf8_print_safely(out, metric->name);
	fprintf(out, " = %s", number_spell_ratio(metric->value, numbers).text);
	if (metric->unit && metric->value.kind != QUANTITY_NONE) {
		fputc(' ', out);
		utf8_print_safely(out, metric->unit);
	}
	remark_on_place(&remarks, &metric->where);
	remark_on_spread(&remarks, &metric->runs);
	if (metric->status != PMU_STATUS_EXACT)
		remark(&remarks, pmu_status_name(metric->status), metric->detail);
	fputc('\n', out);
}

static void print_regions(FILE *out, const struct result *result, struct widths widths,
			  enum number_style numbers)
{
	for (size_t i = 0; i < result->nr_regions; i++) {
		const struct result_region *region = &result->regions[i];

		if (result_is_region(region))
			text_print_region_heading(out, region);
		for (size_t row = 0; row < region->nr_rows; row++)
			print_row(out, &region->totals[row], &region->selves[row], widths, numbers);
	}
	for (size_t i = 0; i < result->nr_regions; i++)
		if (result->regions[i].marks)
			text_print_mark(out, &result->regions[i]);
}

static double seconds(uint64_t ns)
{
	return (double)ns / NSEC_PER_SEC;
}

static void print_times(FILE *out, const struct result *result)
{
	struct remarks remarks = { out, .begun = true };

	fprintf(out, "# real %.6f s",
		seconds(result->is_interval ? result->time_ns : result->elapsed_ns));
	remark_on_spread(&remarks, &result->elapsed_runs);
	if (fields_has_cpu_times(result))
		fprintf(out, ", user %.6f s, sys %.6f s", seconds(result->user_ns),
			seconds(result->system_ns));
	fputc('\n', out);
}

static void print_result(FILE *out, const struct result *result, const struct style *style)
{
	struct widths widths = find_widths(result, style->numbers);

	if (style->header && !result->interval_number)
		text_header_print(out, result);
	if (result->is_interval)
		fprintf(out, "# interval %u, to %.6f s\n", result->interval_number,
			seconds(result->time_ns));
	for (size_t i = 0; i < result->nr_rows; i++)
		print_row(out, &result->rows[i], NULL, widths, style->numbers);
	for (size_t i = 0; i < result->nr_metrics; i++)
		print_metric(out, &result->metrics[i], style->numbers);
	print_regions(out, result, widths, style->numbers);
	if (style->show_time && !result->is_ongoing)
		print_times(out, result);
	if (result->note)
		utf8_print_comments(out, result->note);
}

const struct format format_text = {
	.name = "text",
	.print = print_result,
	.put_rank = ranked_put_as_comment,
	.print_plan = text_plan_print,
};
