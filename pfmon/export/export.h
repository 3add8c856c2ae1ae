/* SPDX-License-Identifier: MIT */
/* The formats of a report.  Write errors are left in the stream, for output_close(). */
#ifndef PFMON_EXPORT_EXPORT_H
#define PFMON_EXPORT_EXPORT_H

#include <stdio.h>

#include "view/view.h"

struct report {
	struct recording *recording;
	const struct view_options *options;
	const struct view *view; /* these two are NULL for a format that reads the recording */
	const struct table *table;
	unsigned int top;   /* the most rows to print of each section, or 0 */
	struct notes notes; /* the recording's, the table's and the format's own */
	bool continues;	    /* an earlier one with the same columns, in the same stream */
};

struct exporter {
	const char *name;
	const struct view *view;       /* the only one that it can print, if so */
	const struct view *other_view; /* or this, if that has no rows */
	const struct view *named_view; /* or this, if it is asked for */
	bool reads_recording;	       /* itself, and takes no view */
	bool omits_notes;	       /* it has no place for them */
	void (*print)(FILE *out, struct report *report);
	/* Instead, for a format of several files.  @path is NULL if none was given. */
	int (*save)(const char *path, struct report *report);
};

extern const struct exporter export_text, export_csv, export_json, export_folded, export_chrome,
	export_otf2, export_dot, export_html;

/* The row after the last of a section that is to be printed. */
static inline guint report_section_end(const struct report *report, guint section)
{
	guint first = table_section(report->table, section)->first_row;
	guint end = table_section_end(report->table, section);

	return report->top ? first + MIN(end - first, report->top) : end;
}

static inline void report_each_row(const struct report *report,
				   void (*put)(void *data, const struct table *table, guint row),
				   void *data)
{
	for (guint i = 0; i < report->table->sections->len; i++)
		for (guint row = table_section(report->table, i)->first_row;
		     row < report_section_end(report, i); row++)
			put(data, report->table, row);
}

#endif /* PFMON_EXPORT_EXPORT_H */
