// SPDX-License-Identifier: MIT
/* One object, whose rows have the keys of CSV's columns. */
#include "export/json.h"

#define VERSION 1

void json_put_notes(struct json *json, const struct notes *notes)
{
	json_open(json, "notes", '[');
	for (size_t i = 0; i < notes->nr; i++)
		json_string(json, NULL, notes->texts[i]);
	json_close(json, ']');
}

void json_put_caveats(struct json *json, const struct report *report)
{
	const struct recording *recording = report->recording;

	json_string(json, "integrity", integrity_name(recording->integrity));
	json_bool(json, "incomplete", recording->integrity != INTEGRITY_COMPLETE);
	json_uint(json, "lost_samples", recording->losses.samples);
	json_uint(json, "throttles", recording->losses.throttles);
	json_uint(json, "lost_records", recording->losses.records);
	json_put_notes(json, &report->notes);
}

static void put_cell(struct json *json, const struct cell *cell, const struct column *column)
{
	if (!cell->is_set)
		json_null(json, column->key);
	else if (column->type == COLUMN_TEXT)
		json_string(json, column->key, cell->text);
	else if (column->type == COLUMN_ID)
		json_int(json, column->key, cell->id);
	else if (column->type == COLUMN_COUNT || column->type == COLUMN_NS)
		json_uint(json, column->key, cell->whole);
	else
		json_real(json, column->key, cell->real);
}

static void put_row(void *json, const struct table *table, guint row)
{
	json_open(json, NULL, '{');
	for (guint i = 0; i < table->columns->len; i++)
		put_cell(json, table_cell(table, row, i), table_column(table, i));
	json_close(json, '}');
}

void json_put_rows(struct json *json, const struct report *report)
{
	json_open(json, "rows", '[');
	report_each_row(report, put_row, json);
	json_close(json, ']');
}

static void print_json(FILE *out, struct report *report)
{
	struct json json = { .out = out };

	json_open(&json, NULL, '{');
	json_int(&json, "version", VERSION);
	json_string(&json, "view", report->view->name);
	json_put_caveats(&json, report);
	json_put_rows(&json, report);
	json_close(&json, '}');
	fputc('\n', out);
}

const struct exporter export_json = { .name = "json", .print = print_json };
