// SPDX-License-Identifier: MIT
/* Aligned columns under a title, for people. */
#include <inttypes.h>

#include "base/utf8.h"
#include "export/export.h"
#include "format/number.h"

#define GAP 2

/* A longer cell pushes its own row out of line, rather than spreading all the others. */
#define MAX_WIDTH 48

#define MIN_BAR 10
#define MAX_BAR 40

/* The rows of one section, and the width of each column in them: 0 if it is left out. */
struct layout {
	const struct table *table;
	guint first_row;
	guint end_row;
	size_t *widths;
	const struct screen *screen;
	size_t bar_width; /* of the longest, which stands for @bar_scale */
	double bar_scale;
};

/* The columns of a terminal that utf8_print_safely() takes. */
static size_t width_of(const char *text)
{
	size_t width = 0;

	for (struct utf8_char c; *text; text += c.length) {
		c = utf8_decode(text);
		if (c.code == UTF8_INVALID || utf8_is_control(c.code))
			width += c.length * strlen("\\xNN");
		else if (!g_unichar_iszerowidth(c.code))
			width += g_unichar_iswide(c.code) ? 2 : 1;
	}
	return width;
}

/* The result may lie in @number. */
static const char *spell(const struct cell *cell, enum column_type type, struct number *number)
{
	if (type == COLUMN_TEXT)
		return cell->is_set ? cell->text : "";
	if (!cell->is_set)
		return "-";
	if (type == COLUMN_COUNT)
		*number = number_spell((struct quantity){ QUANTITY_WHOLE, .whole = cell->whole },
				       NUMBERS_PLAIN);
	else if (type == COLUMN_ID)
		snprintf(number->text, sizeof(number->text), "%" PRId64, cell->id);
	else if (type == COLUMN_NS)
		*number = number_spell_time(cell->whole);
	else if (type == COLUMN_PERCENT)
		snprintf(number->text, sizeof(number->text), "%.2f%%", cell->real);
	else
		*number = number_spell_ratio((struct quantity){ QUANTITY_REAL, .real = cell->real },
					     NUMBERS_PLAIN);
	return number->text;
}

static size_t measure_column(const struct layout *layout, guint index)
{
	const struct column *column = table_column(layout->table, index);
	bool has_value = false;
	size_t widest = 1;

	for (guint row = layout->first_row; column->heading && row < layout->end_row; row++) {
		const struct cell *cell = table_cell(layout->table, row, index);
		struct number number;
		size_t width = width_of(spell(cell, column->type, &number));

		has_value |= cell->is_set;
		widest = MAX(widest, MIN(width, MAX_WIDTH));
	}
	return has_value ? MAX(widest, width_of(column->heading)) : 0;
}

/* Bars get the room that the columns leave. */
static void measure_bars(struct layout *layout)
{
	const struct table *table = layout->table;
	size_t taken = GAP, width = screen_width(layout->screen);

	for (guint i = 0; i < table->columns->len; i++)
		taken += layout->widths[i] ? GAP + layout->widths[i] : 0;
	layout->bar_width = CLAMP(width - MIN(width, taken), MIN_BAR, MAX_BAR);
	for (guint row = layout->first_row; row < layout->end_row; row++)
		layout->bar_scale = MAX(layout->bar_scale,
					table_find_cell(table, row, table->bar_key)->real);
}

/* Returns the blanks that it owes. */
static size_t print_bar(FILE *out, const struct layout *layout, const struct cell *cell)
{
	g_autofree char *bar = NULL;

	if (!cell || cell->real <= 0)
		return GAP + layout->bar_width;
	bar = screen_bar(layout->screen, cell->real / layout->bar_scale, layout->bar_width);
	fprintf(out, "%*s%s", GAP, "", bar);
	return layout->bar_width - width_of(bar);
}

/* @row is NULL for the headings.  Blanks wait for more text, so that none ends a line. */
static void print_line(FILE *out, const struct layout *layout, const struct cell *row)
{
	size_t blanks = 0;

	for (guint i = 0; i < layout->table->columns->len; i++) {
		const struct column *column = table_column(layout->table, i);
		size_t padding = layout->widths[i], width;
		struct number number;
		const char *text;

		if (!padding)
			continue;
		text = row ? spell(&row[i], column->type, &number) : column->heading;
		width = width_of(text);
		padding -= MIN(padding, width);
		blanks += GAP + (column->type == COLUMN_TEXT ? 0 : padding);
		if (*text) {
			fprintf(out, "%*s", (int)blanks, "");
			utf8_print_safely(out, text);
			blanks = 0;
		}
		blanks += column->type == COLUMN_TEXT ? padding : 0;
		if (!g_strcmp0(column->key, layout->table->bar_key))
			blanks += print_bar(out, layout, row ? &row[i] : NULL);
	}
	fputc('\n', out);
}

static void print_comment(FILE *out, const char *text)
{
	fputs("# ", out);
	utf8_print_safely(out, text);
	fputc('\n', out);
}

static void print_section(FILE *out, const struct report *report, guint index, bool follows)
{
	const struct table *table = report->table;
	const struct section *section = table_section(table, index);
	struct layout layout = { table, section->first_row, report_section_end(report, index),
				 .screen = &report->options->screen };
	guint nr_more = table_section_end(table, index) - layout.end_row;

	if (layout.first_row == layout.end_row)
		return;
	layout.widths = g_new0(size_t, table->columns->len);
	for (guint i = 0; i < table->columns->len; i++)
		layout.widths[i] = measure_column(&layout, i);
	if (table->bar_key)
		measure_bars(&layout);
	if (layout.first_row || follows)
		fputc('\n', out);
	print_comment(out, section->title);
	print_line(out, &layout, NULL);
	for (guint row = layout.first_row; row < layout.end_row; row++)
		print_line(out, &layout, table_cell(table, row, 0));
	if (nr_more)
		fprintf(out, "# and %u more\n", nr_more);
	g_free(layout.widths);
}

static void print_table(FILE *out, struct report report, bool follows)
{
	report.top = report.top ?: report.table->usual_top;
	for (guint i = 0; i < report.table->sections->len; i++)
		print_section(out, &report, i, follows);
}

/* The notes come first, where head and a pager show them. */
static void print_text(FILE *out, struct report *report)
{
	struct report rest = { .options = report->options, .table = report->table->appendix };

	if (report->table->readable && !report->top)
		report->table = report->table->readable;
	for (size_t i = 0; i < report->notes.nr; i++)
		print_comment(out, report->notes.texts[i]);
	print_table(out, *report, report->notes.nr || report->continues);
	for (; rest.table; rest.table = rest.table->appendix)
		print_table(out, rest, true);
}

const struct exporter export_text = { .name = "text", .print = print_text };
