/* SPDX-License-Identifier: MIT */
/* The plain fields of a row: the keys of JSON and the columns of CSV, in one place. */
#ifndef PFMON_FORMAT_FIELDS_H
#define PFMON_FORMAT_FIELDS_H

#include "count/result.h"

/* It is text, or else a number, or else null. */
struct field {
	const char *name;
	const char *text;
	struct quantity number;
};

typedef void field_visitor(void *data, struct field field);

/* Every row has the same fields, in the same order. */
void fields_visit_row(const struct result *result, const struct result_row *row,
		      field_visitor *visit, void *data);

/* The same fields, with the metric's name as the event. */
void fields_visit_metric_as_row(const struct result *result, const struct result_metric *metric,
				field_visitor *visit, void *data);

/* The last fields of a row, which a metric has too. */
void fields_visit_context(const struct result *result, const struct place *where,
			  const struct runs *runs, field_visitor *visit, void *data);

/* The fields of a region itself.  They are null if @region is. */
void fields_visit_region(const struct result_region *region, field_visitor *visit, void *data);

/* One run has none, and neither have runs of which one lacks a value. */
bool fields_has_spread(const struct runs *runs);

/* They are the command's, and are known once it has ended. */
static inline bool fields_has_cpu_times(const struct result *result)
{
	return !result->is_ongoing && result->config && result->config->command;
}

#endif /* PFMON_FORMAT_FIELDS_H */
