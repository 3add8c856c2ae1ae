// SPDX-License-Identifier: MIT
/* A header, and then a line for each row. */
#include <inttypes.h>
#include <math.h>

#include "export/export.h"
#include "format/csv_writer.h"

static void put_cell(FILE *out, const struct cell *cell, enum column_type type)
{
	if (!cell->is_set)
		return;
	if (type == COLUMN_TEXT)
		csv_put_text(out, cell->text);
	else if (type == COLUMN_ID)
		fprintf(out, "%" PRId64, cell->id);
	else if (type == COLUMN_COUNT || type == COLUMN_NS)
		fprintf(out, "%" PRIu64, cell->whole);
	else if (isfinite(cell->real))
		fprintf(out, "%.15g", cell->real);
}

static void end_cell(FILE *out, const struct table *table, guint column)
{
	fputc(column + 1 < table->columns->len ? ',' : '\n', out);
}

static void put_row(void *out, const struct table *table, guint row)
{
	for (guint i = 0; i < table->columns->len; i++) {
		put_cell(out, table_cell(table, row, i), table_column(table, i)->type);
		end_cell(out, table, i);
	}
}

static void print_csv(FILE *out, struct report *report)
{
	for (guint i = 0; !report->continues && i < report->table->columns->len; i++) {
		csv_put_text(out, table_column(report->table, i)->key);
		end_cell(out, report->table, i);
	}
	report_each_row(report, put_row, out);
}

const struct exporter export_csv = { .name = "csv", .omits_notes = true, .print = print_csv };
