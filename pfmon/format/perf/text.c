// SPDX-License-Identifier: MIT
/* perf stat's format for people.  A line that is not exact ends with its status. */
#include <locale.h>
#include <string.h>

#include "base/clock.h"
#include "base/utf8.h"
#include "format/perf/perf.h"

#define VALUE_WIDTH	     18
#define UNIT_WIDTH	     4
#define EVENT_WIDTH	     32
#define RATIO_WIDTH	     35
#define INTERVALS_BY_HEADING 25

/* Padding is held back until something follows it, so that no line ends in blanks. */
struct pen {
	FILE *out;
	int padding;
};

static FILE *resume(struct pen *pen)
{
	fprintf(pen->out, "%*s", pen->padding > 0 ? pen->padding : 0, "");
	pen->padding = 0;
	return pen->out;
}

static void write_padded(struct pen *pen, const char *text, int width)
{
	int length = (int)strlen(text);

	if (length)
		utf8_print_safely(resume(pen), text);
	pen->padding += width > length ? width - length : 0;
}

static double seconds(uint64_t ns)
{
	return (double)ns / NSEC_PER_SEC;
}

static void print_place(struct pen *pen, const struct perf_table *table,
			const struct perf_line *line)
{
	static const int widths[] = {
		[PERF_BY_CPU] = 11,
		[PERF_BY_CORE] = 16,
		[PERF_BY_SOCKET] = 7,
		[PERF_BY_THREAD] = 26,
	};
	struct perf_label label = perf_label_of(table, line);
	const char *dash = strrchr(label.text, '-');
	int indent = 0;

	if (table->result->is_interval)
		fprintf(pen->out, "%16.9f ", seconds(table->result->time_ns));
	/* Threads are aligned on the dash between name and id. */
	if (table->layout == PERF_BY_THREAD && dash && dash - label.text < 16)
		indent = 16 - (int)(dash - label.text);
	pen->padding = indent;
	write_padded(pen, label.text, widths[table->layout] - indent);
	if (perf_shows_nr_cpus(table))
		fprintf(resume(pen), "%4d ", line->where->nr_cpus);
}

static void print_count(struct pen *pen, const struct perf_count *count)
{
	if (!count->event) {
		pen->padding += VALUE_WIDTH + 1 + UNIT_WIDTH + 1 + EVENT_WIDTH;
		return;
	}
	if (count->absence)
		fprintf(resume(pen), "%*s ", VALUE_WIDTH, count->absence);
	else
		fprintf(resume(pen), "%'*.*Lf ", VALUE_WIDTH, count->decimals, count->value);
	write_padded(pen, count->unit, UNIT_WIDTH);
	pen->padding++;
	write_padded(pen, count->event, 0);
	write_padded(pen, count->suffix, EVENT_WIDTH - (int)strlen(count->event));
}

static void print_ratio(struct pen *pen, const struct perf_ratio *ratio)
{
	int used = 0;

	if (perf_ratio_has_value(ratio) && ratio->is_percentage)
		used = fprintf(resume(pen), " # %7.*f%% ", ratio->decimals, ratio->value);
	else if (perf_ratio_has_value(ratio))
		used = fprintf(resume(pen), " # %8.*f ", ratio->decimals, ratio->value);
	else if (ratio->name)
		used = fprintf(resume(pen), " # %8s ", "-");
	write_padded(pen, perf_ratio_title(ratio).text, RATIO_WIDTH - used);
}

static void print_status(struct pen *pen, enum pmu_status status, const char *detail)
{
	fputs("  [", resume(pen));
	perf_print_status(pen->out, status, detail);
	fputc(']', pen->out);
}

/* One cause often hits many lines. */
static const char *detail_of(const struct perf_table *table, const struct perf_line *line)
{
	const char *above = line > table->lines ? line[-1].count.detail : NULL;
	const char *detail = line->count.detail;

	return above && detail && !strcmp(above, detail) ? "as above" : detail;
}

static void print_quality(struct pen *pen, const struct perf_table *table,
			  const struct perf_line *line)
{
	const struct result_metric *metric = line->ratio.metric;
	const struct perf_count *count = &line->count;

	if (count->percent_spread > 0)
		fprintf(resume(pen), "  ( +-%6.2f%% )", count->percent_spread);
	if (count->event && count->percent_running < 100)
		fprintf(resume(pen), "  (%.2f%%)", count->percent_running);
	if (count->absence)
		pen->padding = 0;
	if (count->status != PMU_STATUS_EXACT)
		print_status(pen, count->status, detail_of(table, line));
	if (metric && metric->status != PMU_STATUS_EXACT && metric->status != count->status)
		print_status(pen, metric->status, metric->detail);
}

static void print_line(FILE *out, const struct perf_table *table, const struct perf_line *line)
{
	struct pen pen = { .out = out };

	print_place(&pen, table, line);
	print_count(&pen, &line->count);
	if (line->cgroup) {
		pen.padding++;
		write_padded(&pen, line->cgroup, 0);
	}
	print_ratio(&pen, &line->ratio);
	print_quality(&pen, table, line);
	fputc('\n', out);
}

static void print_heading(FILE *out, const struct perf_table *table, const char *target)
{
	static const char *const columns[] = {
		[PERF_SUMMED] = "",
		[PERF_BY_CPU] = " CPU       ",
		[PERF_BY_CORE] = " core            cpus",
		[PERF_BY_SOCKET] = " socket cpus",
		[PERF_BY_THREAD] = "             comm-pid     ",
	};
	const struct result *result = table->result;

	if (result->is_interval) {
		if (result->interval_number % INTERVALS_BY_HEADING == 0)
			fprintf(out, "#           time%s             counts unit events\n",
				columns[table->layout]);
		return;
	}
	fputs("\n Performance counter stats for ", out);
	utf8_print_safely(out, target);
	if (table->has_spread)
		fprintf(out, " (%zu runs)", result->elapsed_runs.nr);
	fputs(":\n\n", out);
}

static void print_times(FILE *out, const struct perf_table *table)
{
	const struct result *result = table->result;

	if (table->has_spread) {
		fprintf(out, "\n%18.6f +- %.6f seconds time elapsed  ( +-%6.2f%% )\n\n",
			seconds(result->elapsed_ns), table->elapsed_error_ns / NSEC_PER_SEC,
			100 * result->elapsed_runs.spread);
		return;
	}
	fprintf(out, "\n%18.9f seconds time elapsed\n\n", seconds(result->elapsed_ns));
	if (count_config_counts_command(result->config))
		fprintf(out, "%18.9f seconds user\n%18.9f seconds sys\n\n\n",
			seconds(result->user_ns), seconds(result->system_ns));
}

void perf_text_print(FILE *out, const struct perf_table *table, const char *target,
		     bool big_numbers)
{
	/* Only for now: all else in pfmon relies on the C locale. */
	locale_t locale = big_numbers ? newlocale(LC_NUMERIC_MASK, "", NULL) : NULL;
	locale_t previous = uselocale(locale);

	print_heading(out, table, target);
	for (size_t i = 0; i < table->nr_lines; i++)
		print_line(out, table, &table->lines[i]);
	if (!table->result->is_interval)
		print_times(out, table);
	utf8_print_comments(out, table->note);

	uselocale(previous);
	if (locale)
		freelocale(locale);
}
