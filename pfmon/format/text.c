// SPDX-License-Identifier: MIT
/* "COUNT EVENT" a line, with the CPU in front and anything more after a '#'. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"
#include "format/format.h"
#include "format/text_plan.h"

struct number {
	char text[32];
};

struct widths {
	int value;
	int event;
};

/* The remarks at the end of one line. */
struct remarks {
	FILE *out;
	int padding; /* up to the column of the '#' */
	bool begun;
};

static struct number spell(struct quantity quantity)
{
	struct number number = { "-" };

	if (quantity.kind == QUANTITY_WHOLE)
		snprintf(number.text, sizeof(number.text), "%" PRIu64, quantity.whole);
	else if (quantity.kind == QUANTITY_REAL && isfinite(quantity.real))
		snprintf(number.text, sizeof(number.text), "%.9g", quantity.real);
	return number;
}

/* Three decimals, unless they would hide a small value or spell out a huge one. */
static struct number spell_ratio(struct quantity quantity)
{
	double size = fabs(quantity.real);
	struct number number = { "-" };

	if (quantity.kind == QUANTITY_REAL && isfinite(size))
		snprintf(number.text, sizeof(number.text),
			 size == 0 || (size >= 0.1 && size < 1e15) ? "%.3f" : "%.3g",
			 quantity.real);
	return number;
}

static void widen(int *width, const char *text)
{
	if (*width < (int)strlen(text))
		*width = (int)strlen(text);
}

static struct widths find_widths(const struct result *result)
{
	struct widths widths = { 0 };

	for (size_t i = 0; i < result->nr_rows; i++) {
		widen(&widths.value, spell(result->rows[i].value).text);
		widen(&widths.event, result->rows[i].event);
	}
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

static void remark_on_scaling(struct remarks *remarks, const struct result_row *row)
{
	struct number raw, coverage;

	snprintf(raw.text, sizeof(raw.text), "%" PRIu64, row->count.raw);
	snprintf(coverage.text, sizeof(coverage.text), "%.1f%%", 100 * row->coverage);
	remark(remarks, "raw", raw.text);
	remark(remarks, "coverage", coverage.text);
}

static void print_remarks(FILE *out, const struct result_row *row, int padding)
{
	struct remarks remarks = { .out = out, .padding = padding };

	if (row->unit && row->value.kind != QUANTITY_NONE)
		remark(&remarks, row->unit, NULL);
	for (size_t i = 0; row->nr_shares > 1 && i < row->nr_shares; i++)
		remark(&remarks, row->shares[i].core_type, spell(row->shares[i].value).text);
	if (row->count.status == PMU_STATUS_ESTIMATED)
		remark_on_scaling(&remarks, row);
	if (row->count.status != PMU_STATUS_EXACT)
		remark(&remarks, pmu_status_name(row->count.status), row->detail);
}

static void print_row(FILE *out, const struct result_row *row, struct widths widths)
{
	if (row->where.cpu >= 0)
		fprintf(out, "CPU%-4d ", row->where.cpu);
	fprintf(out, "%*s ", widths.value, spell(row->value).text);
	utf8_print_safely(out, row->event);
	print_remarks(out, row, widths.event - (int)strlen(row->event));
	fputc('\n', out);
}

static void print_metric(FILE *out, const struct result_metric *metric)
{
	struct remarks remarks = { .out = out, .begun = true };

	fputs("# ", out);
	if (metric->where.cpu >= 0)
		fprintf(out, "CPU%-4d ", metric->where.cpu);
	utf8_print_safely(out, metric->name);
	fprintf(out, " = %s", spell_ratio(metric->value).text);
	if (metric->unit && metric->value.kind != QUANTITY_NONE) {
		fputc(' ', out);
		utf8_print_safely(out, metric->unit);
	}
	if (metric->status != PMU_STATUS_EXACT)
		remark(&remarks, pmu_status_name(metric->status), metric->detail);
	fputc('\n', out);
}

static void print_note(FILE *out, const char *note)
{
	for (char *rest = strdupa(note); rest;) {
		fputs("# ", out);
		utf8_print_safely(out, strsep(&rest, "\n"));
		fputc('\n', out);
	}
}

static void print_result(FILE *out, const struct result *result, const struct style *style)
{
	struct widths widths = find_widths(result);

	for (size_t i = 0; i < result->nr_rows; i++)
		print_row(out, &result->rows[i], widths);
	for (size_t i = 0; i < result->nr_metrics; i++)
		print_metric(out, &result->metrics[i]);
	if (result->note)
		print_note(out, result->note);
}

const struct format format_text = {
	.name = "text",
	.print = print_result,
	.print_plan = text_plan_print,
};
