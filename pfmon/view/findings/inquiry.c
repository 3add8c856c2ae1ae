// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "view/findings/inquiry.h"

static const struct column columns[] = {
	{ "kind", "Kind", COLUMN_TEXT },       { "severity", NULL, COLUMN_TEXT },
	{ "percent", NULL, COLUMN_PERCENT },

	{ "subject", NULL, COLUMN_TEXT },      { "name", NULL, COLUMN_TEXT },
	{ "rank", NULL, COLUMN_ID },	       { "tid", NULL, COLUMN_ID },
	{ "file", NULL, COLUMN_TEXT },	       { "line", NULL, COLUMN_ID },
	{ "summary", "Finding", COLUMN_TEXT }, { "detail", "Evidence", COLUMN_TEXT },
};

struct table *findings_table_new(void)
{
	struct table *table = table_new();

	table_add_columns(table, columns, G_N_ELEMENTS(columns));
	table_add_section(table, "What stands out, with problems first");
	return table;
}

static void put_id_of(struct table *table, struct cursor row, const char *key)
{
	int64_t id = cursor_id(row, key);

	if (id < 0)
		table_put_null(table);
	else
		table_put_id(table, id);
}

void inquiry_begin(struct inquiry *inquiry, const struct finding *finding)
{
	struct table *table = inquiry->findings;

	table_put_text(table, finding->kind);
	table_put_text(table, finding->is_problem ? "problem" : "hint");
	table_put_real(table, finding->percent);
	table_put_text(table, finding->subject);
	table_put_text(table, finding->name);
	put_id_of(table, finding->who, "rank");
	put_id_of(table, finding->who, "tid");
	table_put_text(table, cursor_text(finding->where, "file"));
	put_id_of(table, finding->where, "line");
}

void inquiry_say(struct inquiry *inquiry, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	table_put_text(inquiry->findings, text);
}

struct cursor inquiry_read(const struct inquiry *inquiry, const struct view *view, const char *by)
{
	return (struct cursor){ .table = inquiry->find(inquiry->data, view, by) };
}

static struct cell cell_or(struct cursor row, const char *key, struct cell otherwise)
{
	const struct cell *cell = NULL;

	if (cursor_has_row(row))
		cell = table_find_cell(row.table, row.index, key);
	return cell && cell->is_set ? *cell : otherwise;
}

const char *cursor_text(struct cursor row, const char *key)
{
	return cell_or(row, key, (struct cell){ .text = NULL }).text;
}

uint64_t cursor_whole(struct cursor row, const char *key)
{
	return cell_or(row, key, (struct cell){ .whole = 0 }).whole;
}

double cursor_real(struct cursor row, const char *key)
{
	return cell_or(row, key, (struct cell){ .real = 0 }).real;
}

int64_t cursor_id(struct cursor row, const char *key)
{
	return cell_or(row, key, (struct cell){ .id = -1 }).id;
}

uint64_t cursor_sum(struct cursor first, const char *key)
{
	uint64_t sum = 0;

	for_each_row(row, first)
		sum += cursor_whole(row, key);
	return sum;
}

struct cursor cursor_greatest(struct cursor first, const char *key)
{
	struct cursor greatest = { 0 };

	for_each_row(row, first)
		if (cursor_whole(row, key) > cursor_whole(greatest, key))
			greatest = row;
	return greatest;
}

struct number spell_time(uint64_t ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	double time = (double)ns;
	struct number number;
	size_t unit = 0;

	for (; time >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++)
		time /= 1000;
	snprintf(number.text, sizeof(number.text), time < 999.5 ? "%.3g %s" : "%.0f %s", time,
		 units[unit]);
	return number;
}

char *spell_thread(struct cursor row)
{
	const char *name = cursor_text(row, "thread");
	int64_t rank = cursor_id(row, "rank");
	GString *text = g_string_new(NULL);

	g_string_printf(text, "Thread %" PRId64, cursor_id(row, "tid"));
	if (name && *name)
		g_string_append_printf(text, " (%s)", name);
	if (rank >= 0)
		g_string_append_printf(text, " of rank %" PRId64, rank);
	return g_string_free(text, false);
}
