/* SPDX-License-Identifier: MIT */
/* The three formats of perf stat.  They print a table that has been worked out in full. */
#ifndef PFMON_FORMAT_PERF_PERF_H
#define PFMON_FORMAT_PERF_PERF_H

#include <stdio.h>

#include "count/result.h"

/* What a line begins with. */
enum perf_layout {
	PERF_SUMMED,
	PERF_BY_CPU,
	PERF_BY_CORE,
	PERF_BY_SOCKET,
	PERF_BY_THREAD,
};

struct perf_count {
	const char *event;   /* NULL on a line that has only a ratio */
	const char *suffix;  /* of the name, if it fell back to user level; or "" */
	const char *absence; /* what stands for the value if there is none, or NULL */
	long double value;   /* a double cannot hold every count */
	int decimals;
	const char *unit; /* "" for a plain count */
	uint64_t running_ns;
	double percent_running;
	double percent_spread;
	enum pmu_status status;
	enum pmu_reason reason;
	const char *detail;
};

/* perf's "metric" columns. */
struct perf_ratio {
	const char *name; /* NULL if the line has none */
	double value;
	int decimals;
	bool is_percentage;
	const struct result_metric *metric; /* if -M asked for it */
};

struct perf_line {
	const struct place *where;
	const char *cgroup; /* NULL if there is no such column */
	struct perf_count count;
	struct perf_ratio ratio;
};

struct perf_table {
	const struct result *result;
	enum perf_layout layout;
	struct perf_line *lines;
	size_t nr_lines;
	bool has_spread;
	double elapsed_error_ns; /* the standard error of the mean, if it has a spread */
	const char *note;	 /* what the lines do not tell, one thing a line; or NULL */
};

struct perf_label {
	char text[128];
};

/* As in "CPU3", "S0-D0-C1", "S0" and "gzip-4711".  It is empty for a sum. */
struct perf_label perf_label_of(const struct perf_table *table, const struct perf_line *line);

/* Whether the label is followed by a number of CPUs. */
static inline bool perf_shows_nr_cpus(const struct perf_table *table)
{
	return table->layout == PERF_BY_CORE || table->layout == PERF_BY_SOCKET;
}

static inline bool perf_ratio_has_value(const struct perf_ratio *ratio)
{
	return ratio->name && !(ratio->metric && ratio->metric->value.kind == QUANTITY_NONE);
}

/* The unit of a metric goes before its name. */
struct perf_label perf_ratio_title(const struct perf_ratio *ratio);

/* Prints "STATUS: DETAIL". */
void perf_print_status(FILE *out, enum pmu_status status, const char *detail);

/* @target is for the heading.  With @big_numbers, digits are grouped as the locale has it. */
void perf_text_print(FILE *out, const struct perf_table *table, const char *target,
		     bool big_numbers);
void perf_csv_print(FILE *out, const struct perf_table *table, const char *separator);
void perf_json_print(FILE *out, const struct perf_table *table);

#endif /* PFMON_FORMAT_PERF_PERF_H */
