// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "view/mem/sheet.h"

static const struct column first_columns[] = {
	{ "source", NULL, COLUMN_TEXT },
	{ "unit", NULL, COLUMN_TEXT },
	{ "total_samples", NULL, COLUMN_COUNT },
	{ "percent", "Share", COLUMN_PERCENT },
};

static const struct column access_columns[] = {
	{ "accesses", "Accesses", COLUMN_COUNT },
	{ "reads", "Reads", COLUMN_COUNT },
	{ "writes", "Writes", COLUMN_COUNT },
};

void sheet_add_title(const struct sheet *sheet, struct table *table, const char *what)
{
	const struct histogram *histogram = sheet->histogram;
	g_autofree char *when = NULL;

	if (sheet->time_ns)
		when = g_strdup_printf(" after %.3f s", (double)*sheet->time_ns / 1e9);
	table_add_section(table, "%s%s; source: %s; unit: %s; samples: %" PRIu64, what, when ?: "",
			  histogram->unit->source, histogram->unit->name,
			  sum_total(&histogram->sum));
}

void sheet_begin(const struct sheet *sheet, const char *what, const struct column *columns,
		 size_t nr)
{
	struct table *table = sheet->table;

	if (sheet->time_ns)
		table_add_column(table, "time_ns", NULL, COLUMN_NS);
	table_add_columns(table, first_columns, G_N_ELEMENTS(first_columns));
	if (sheet->histogram->unit->counts_pages)
		table_add_column(table, "touched_pages", "Pages", COLUMN_COUNT);
	else
		table_add_columns(table, access_columns, G_N_ELEMENTS(access_columns));
	table_add_column(table, "remote_percent", sheet->spans_nodes ? "Remote" : NULL,
			 COLUMN_PERCENT);
	table_add_columns(table, columns, nr);
	table->bar_key = "percent";
	sheet_add_title(sheet, table, what);
}

void sheet_put_sum(const struct sheet *sheet, const struct access_sum *sum)
{
	const struct unit *unit = sheet->histogram->unit;
	uint64_t all = sum_total(&sheet->histogram->sum);
	struct table *table = sheet->table;

	if (sheet->time_ns)
		table_put_whole(table, *sheet->time_ns);
	table_put_text(table, unit->source);
	table_put_text(table, unit->name);
	table_put_whole(table, all);
	table_put_percent(table, sum_total(sum), all);
	table_put_whole(table, sum_total(sum));
	if (!unit->counts_pages) {
		table_put_whole(table, sum->reads);
		table_put_whole(table, sum->writes);
	}
	table_put_percent(table, sum->remote, sum->located);
}

bool sheet_has_detail(const struct sheet *sheet)
{
	const struct unit *unit = sheet->histogram->unit;

	if (unit->is_coarse)
		notes_add(
			&sheet->table->notes,
			"the source '%s' knows whole mappings, and neither pages nor nodes; use --by=region",
			unit->source);
	return !unit->is_coarse;
}

struct table *sheet_append(const struct sheet *sheet, const struct column *columns, size_t nr)
{
	struct table *last = sheet->table;

	while (last->appendix)
		last = last->appendix;
	last->appendix = table_new();
	table_add_columns(last->appendix, columns, nr);
	return last->appendix;
}

void table_put_address(struct table *table, uint64_t address)
{
	char text[sizeof("0xffffffffffffffff")];

	snprintf(text, sizeof(text), "%#" PRIx64, address);
	table_put_text(table, text);
}
