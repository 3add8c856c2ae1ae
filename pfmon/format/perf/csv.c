// SPDX-License-Identifier: MIT
/* perf stat -x: fields between separators, with no header and no quoting. */
#include <inttypes.h>

#include "base/clock.h"
#include "base/utf8.h"
#include "format/perf/perf.h"

static void print_place(FILE *out, const struct perf_table *table, const struct perf_line *line,
			const char *separator)
{
	uint64_t time_ns = table->result->time_ns;

	if (table->result->is_interval)
		fprintf(out, "%6" PRIu64 ".%09" PRIu64 "%s", time_ns / NSEC_PER_SEC,
			time_ns % NSEC_PER_SEC, separator);
	if (table->layout == PERF_SUMMED)
		return;
	utf8_print_safely(out, perf_label_of(table, line).text);
	fputs(separator, out);
	if (perf_shows_nr_cpus(table))
		fprintf(out, "%d%s", line->where->nr_cpus, separator);
}

static void print_count(FILE *out, const struct perf_count *count, const char *separator)
{
	if (!count->event) {
		fprintf(out, "%s%s%s", separator, separator, separator);
		return;
	}
	if (count->absence)
		fprintf(out, "%s%s", count->absence, separator);
	else
		fprintf(out, "%.*Lf%s", count->decimals, count->value, separator);
	utf8_print_safely(out, count->unit);
	fputs(separator, out);
	utf8_print_safely(out, count->event);
	fprintf(out, "%s%s", count->suffix, separator);
}

static void print_quality(FILE *out, const struct perf_table *table, const struct perf_count *count,
			  const char *separator)
{
	if (!count->event) {
		fprintf(out, "%s%s%s", table->has_spread ? separator : "", separator, separator);
		return;
	}
	if (table->has_spread)
		fprintf(out, "%.2f%%%s", count->percent_spread, separator);
	fprintf(out, "%" PRIu64 "%s%.2f%s", count->running_ns, separator, count->percent_running,
		separator);
}

static void print_line(FILE *out, const struct perf_table *table, const struct perf_line *line,
		       const char *separator)
{
	print_place(out, table, line, separator);
	print_count(out, &line->count, separator);
	if (line->cgroup) {
		utf8_print_safely(out, line->cgroup);
		fputs(separator, out);
	}
	print_quality(out, table, &line->count, separator);
	if (perf_ratio_has_value(&line->ratio))
		fprintf(out, "%.*f", line->ratio.decimals, line->ratio.value);
	fputs(separator, out);
	utf8_print_safely(out, perf_ratio_title(&line->ratio).text);
	fputc('\n', out);
}

/* Scripts pick lines by an event's name, so a comment is only for what no field can tell. */
static bool needs_comment(const struct perf_count *count)
{
	if (count->status == PMU_STATUS_ESTIMATED)
		return count->percent_running >= 100;
	return count->status == PMU_STATUS_PARTIAL && count->reason != PMU_REASON_KERNEL_LEVEL;
}

static void print_comment(FILE *out, const struct perf_table *table, const struct perf_line *line)
{
	struct perf_label label = perf_label_of(table, line);

	fputs("# ", out);
	utf8_print_safely(out, label.text);
	fputs(*label.text ? " " : "", out);
	utf8_print_safely(out, line->count.event);
	fputs(" is ", out);
	perf_print_status(out, line->count.status, line->count.detail);
	fputc('\n', out);
}

void perf_csv_print(FILE *out, const struct perf_table *table, const char *separator)
{
	for (size_t i = 0; i < table->nr_lines; i++)
		print_line(out, table, &table->lines[i], separator);
	for (size_t i = 0; i < table->nr_lines; i++)
		if (needs_comment(&table->lines[i].count))
			print_comment(out, table, &table->lines[i]);
	utf8_print_comments(out, table->note);
}
