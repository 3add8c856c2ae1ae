/* SPDX-License-Identifier: MIT */
/* The views whose tables the page gets: the same code and rows as any other format's. */
#ifndef PFMON_EXPORT_HTML_TABLES_H
#define PFMON_EXPORT_HTML_TABLES_H

#include "format/json_writer.h"
#include "view/view.h"

/* Adds its listeners to the array @listeners. */
struct tables *tables_new(const struct recording *recording, const struct view_options *options,
			  GArray *listeners);

/* Once the recording has been read, this comes before the rest. */
void tables_finish(struct tables *tables);
void tables_put(struct json *json, const char *key, const struct tables *tables);
void tables_free(struct tables *tables);

#endif /* PFMON_EXPORT_HTML_TABLES_H */
