// SPDX-License-Identifier: MIT
#include "export/html/tables.h"
#include "export/json.h"
#include "view/findings/findings.h"

struct choice {
	const struct view *view;
	const char *by; /* NULL for the view's default */
};

static const struct choice choices[] = {
	{ .view = &view_profile },
	{ .view = &view_profile, .by = "thread" },
	{ .view = &view_stacks },
	{ .view = &view_functions },
	{ .view = &view_functions, .by = "thread" },
	{ .view = &view_paths },
	{ .view = &view_regions },
	{ .view = &view_regions, .by = "thread" },
	{ .view = &view_marks },
	{ .view = &view_sync },
	{ .view = &view_dependencies },
	{ .view = &view_mpi },
	{ .view = &view_mpi, .by = "function" },
	{ .view = &view_messages },
	{ .view = &view_late_senders },
	{ .view = &view_imbalance },
	{ .view = &view_sync, .by = "site" },
	{ .view = &view_heap },
	{ .view = &view_mem },
	{ .view = &view_mem, .by = "node" },
};

#define NR_CHOICES G_N_ELEMENTS(choices)

struct tables {
	const struct recording *recording;
	struct view_options options[NR_CHOICES];
	void *states[NR_CHOICES];
	struct table *tables[NR_CHOICES];
	struct table *findings;
};

struct tables *tables_new(const struct recording *recording, const struct view_options *options,
			  GArray *listeners)
{
	struct tables *tables = g_new0(struct tables, 1);

	tables->recording = recording;
	for (size_t i = 0; i < NR_CHOICES; i++) {
		const struct view *view = choices[i].view;
		struct listener listener = { view->hear, .hears_all = view->hears_all };

		tables->options[i] = *options;
		tables->options[i].by = choices[i].by;
		if (!view->takes_event)
			tables->options[i].event = NULL;
		listener.data = tables->states[i] = view->open(recording, &tables->options[i]);
		g_array_append_val(listeners, listener);
	}
	return tables;
}

static const struct table *find_table(void *data, const struct view *view, const char *by)
{
	const struct tables *tables = data;

	for (size_t i = 0; i < NR_CHOICES; i++)
		if (choices[i].view == view && !g_strcmp0(choices[i].by, by))
			return tables->tables[i];
	return NULL;
}

void tables_finish(struct tables *tables)
{
	for (size_t i = 0; i < NR_CHOICES; i++)
		tables->tables[i] = view_finish(choices[i].view, tables->states[i],
						tables->recording, &tables->options[i]);
	tables->findings = findings_draw(find_table, tables);
}

static void put_column(struct json *json, const struct column *column)
{
	static const char *const types[] = {
		[COLUMN_TEXT] = "text", [COLUMN_COUNT] = "count",     [COLUMN_ID] = "id",
		[COLUMN_NS] = "ns",	[COLUMN_PERCENT] = "percent", [COLUMN_REAL] = "real",
	};

	json_open(json, NULL, '{');
	json_string(json, "key", column->key);
	json_string(json, "heading", column->heading);
	json_string(json, "type", types[column->type]);
	json_close(json, '}');
}

static void put_table(struct json *json, const char *key, const struct table *table)
{
	json_open(json, key, '{');
	json_open(json, "columns", '[');
	for (guint i = 0; i < table->columns->len; i++)
		put_column(json, table_column(table, i));
	json_close(json, ']');
	json_put_rows(json, &(struct report){ .table = table });
	json_put_notes(json, &table->notes);
	json_close(json, '}');
}

void tables_put(struct json *json, const char *key, const struct tables *tables)
{
	json_open(json, key, '{');
	for (size_t i = 0; i < NR_CHOICES; i++) {
		g_autofree char *name = g_strjoin(":", choices[i].view->name, choices[i].by, NULL);

		put_table(json, name, tables->tables[i]);
	}
	put_table(json, view_findings.name, tables->findings);
	json_close(json, '}');
}

void tables_free(struct tables *tables)
{
	for (size_t i = 0; i < NR_CHOICES; i++)
		table_free(tables->tables[i]);
	table_free(tables->findings);
	g_free(tables);
}
