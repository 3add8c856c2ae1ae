// SPDX-License-Identifier: MIT
/* One page that needs nothing else.  pfmon/web/data.ts describes what it is given. */
#include <stdio_ext.h>

#include "export/html/lanes.h"
#include "export/html/listings.h"
#include "export/html/page.h"
#include "export/html/run.h"
#include "export/html/tables.h"

/* All that listens to the one pass over the recording. */
struct contents {
	struct tables *tables;
	struct lanes *lanes;
	struct places *places;
};

static void read_contents(struct contents *contents, struct report *report)
{
	g_autoptr(GArray) listeners = g_array_new(false, false, sizeof(struct listener));

	contents->tables = tables_new(report->recording, report->options, listeners);
	contents->lanes = lanes_new(report->recording, report->options);
	contents->places = places_new();
	g_array_append_vals(listeners, &(struct listener){ lanes_hear, .data = contents->lanes },
			    1);
	g_array_append_vals(listeners, &(struct listener){ places_hear, .data = contents->places },
			    1);
	recording_read(report->recording, (void *)listeners->data, listeners->len);
	tables_finish(contents->tables);
	notes_add_all(&report->notes, &report->recording->notes);
}

static void release_contents(struct contents *contents)
{
	places_free(contents->places);
	lanes_free(contents->lanes);
	tables_free(contents->tables);
}

/* Gives the JSON.  The run comes last, when its notes are complete. */
static GBytes *describe(struct contents *contents, struct report *report, GString *columns)
{
	size_t size = 0;
	char *text = NULL;
	struct json json = { .out = open_memstream(&text, &size) };

	if (!json.out)
		g_error("no memory for the report");
	__fsetlocking(json.out, FSETLOCKING_BYCALLER);
	json_open(&json, NULL, '{');
	tables_put(&json, "tables", contents->tables);
	lanes_put(&(struct packing){ &json, columns }, "timeline", contents->lanes, &report->notes);
	listings_put(&json, "listings", contents->places, report->options);
	run_put(&json, "run", report);
	json_close(&json, '}');
	if (ferror(json.out) || fclose(json.out))
		g_error("no memory for the report");
	return g_bytes_new_take(text, size);
}

static void print_html(FILE *out, struct report *report)
{
	GString *packed = g_string_new(NULL);
	g_autoptr(GBytes) columns = NULL;
	g_autoptr(GBytes) json = NULL;
	struct contents contents;

	read_contents(&contents, report);
	json = describe(&contents, report, packed);
	columns = g_string_free_to_bytes(packed);
	release_contents(&contents);
	page_write(out, json, columns);
}

const struct exporter export_html = { .name = "html",
				      .reads_recording = true,
				      .print = print_html };
