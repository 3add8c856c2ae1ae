// SPDX-License-Identifier: MIT
/*
 * An address space is mostly empty, so the map is of its busiest stretches: a line
 * for each, in the order of their addresses, and all on one scale.
 */
#include "base/compare.h"
#include "view/mem/sheet.h"

#define MAX_LINES 16
#define MIN_CELLS 16
#define MAX_CELLS 128

/* What a line needs beside its cells. */
#define MARGINS 54

/* A gap that is wider than this, and than the region, begins a new stretch. */
#define MAX_GAP (64 << 20)

/* From one shade to the next. */
#define STEP 4

struct stretch {
	struct page *const *pages;
	guint nr_pages;
	uint64_t total;
};

static const struct page *first_of(const struct stretch *stretch)
{
	return stretch->pages[0];
}

static double length_in_pages(const struct stretch *stretch)
{
	return (double)(stretch->pages[stretch->nr_pages - 1]->key.number -
			first_of(stretch)->key.number) +
	       1;
}

static int by_region(const void *one, const void *other)
{
	const struct page *a = *(void *const *)one, *b = *(void *const *)other;
	int order = page_compare_spaces(a, b);

	order = order ?: COMPARE(a->key.region->order, b->key.region->order);
	return order ?: COMPARE(a->key.number, b->key.number);
}

static int busiest_first(const void *one, const void *other)
{
	return COMPARE(((const struct stretch *)other)->total,
		       ((const struct stretch *)one)->total);
}

static int by_address(const void *one, const void *other)
{
	const struct page *a = first_of(one), *b = first_of(other);

	return page_compare_spaces(a, b) ?: COMPARE(a->key.number, b->key.number);
}

static bool continues(const struct page *before, const struct page *page)
{
	return !page_compare_spaces(before, page) && before->key.region == page->key.region &&
	       page_address(page) - page_address(before) <= MAX(page->key.region->bytes, MAX_GAP);
}

static GArray *find_stretches(const GPtrArray *sorted)
{
	GArray *stretches = g_array_new(false, false, sizeof(struct stretch));
	struct page *const *pages = (struct page *const *)sorted->pdata;

	for (guint i = 0; i < sorted->len;) {
		struct stretch stretch = { .pages = &pages[i] };

		do {
			stretch.total += sum_total(&pages[i++]->sum);
			stretch.nr_pages++;
		} while (i < sorted->len && continues(pages[i - 1], pages[i]));
		g_array_append_val(stretches, stretch);
	}
	return stretches;
}

/* Each cell gets the mean of the pages that begin in it, or else of the one that covers it. */
static void measure(const struct stretch *stretch, double *heat, guint nr_cells)
{
	double cells_per_page = nr_cells / length_in_pages(stretch);

	for (guint i = 0; i < stretch->nr_pages; i++) {
		const struct page *page = stretch->pages[i];
		double offset = (double)(page->key.number - first_of(stretch)->key.number);
		guint cell = MIN((guint)(offset * cells_per_page), nr_cells - 1);
		guint end = MIN((guint)((offset + 1) * cells_per_page + 1e-9), nr_cells);

		do
			heat[cell] += (double)sum_total(&page->sum) * MIN(cells_per_page, 1);
		while (++cell < end);
	}
}

/* The top shade is centred on the hottest, so that an even load does not flicker. */
static unsigned int shade_of(double heat, double hottest)
{
	unsigned int level = SCREEN_NR_SHADES;

	if (heat <= 0)
		return 0;
	for (heat *= STEP / 2.0; level > 1 && heat < hottest; heat *= STEP)
		level--;
	return level;
}

static void put_line(struct table *table, const struct screen *screen,
		     const struct stretch *stretch, const double *heat, guint nr_cells,
		     double hottest)
{
	const struct page *first = first_of(stretch);
	uint64_t bytes = page_address(stretch->pages[stretch->nr_pages - 1]) - page_address(first) +
			 first->key.part->page_size;
	g_autofree char *size = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
	g_auto(GStrv) words = g_strsplit(size, "\u00a0", -1);
	g_autofree char *plain_size = g_strjoinv(" ", words);
	g_autoptr(GString) cells = g_string_new("|");

	for (guint i = 0; i < nr_cells; i++)
		g_string_append(cells, screen_shade(screen, shade_of(heat[i], hottest)));
	table_put_address(table, page_address(first));
	table_put_text(table, plain_size);
	table_put_text(table, g_string_append_c(cells, '|')->str);
	table_put_text(table, first->key.region->key.name);
}

static void add_legend(struct table *table, const struct screen *screen, guint nr_left_out)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (unsigned int level = 1; level <= SCREEN_NR_SHADES; level++)
		g_string_append(text, screen_shade(screen, level));
	g_string_append_printf(text, " each %d times the last, per page", STEP);
	if (nr_left_out)
		g_string_append_printf(text, "; %u cooler lines left out", nr_left_out);
	table_add_section(table, "Heat map: %s", text->str);
}

void sheet_append_heat_map(const struct sheet *sheet)
{
	g_autoptr(GPtrArray) pages = histogram_pages(sheet->histogram, by_region);
	g_autoptr(GArray) stretches = find_stretches(pages);
	const struct stretch *lines = (const struct stretch *)stretches->data;
	guint nr_cells = CLAMP((int)screen_width(sheet->screen) - MARGINS, MIN_CELLS, MAX_CELLS);
	guint nr_lines = MIN(stretches->len, MAX_LINES);
	double heat[MAX_LINES][MAX_CELLS] = { 0 }, hottest = 0;
	const struct column columns[] = {
		{ "pid", "PID", COLUMN_ID },	     { "start", "Address", COLUMN_TEXT },
		{ "size", "Size", COLUMN_TEXT },     { "heat", "Heat", COLUMN_TEXT },
		{ "region", "Region", COLUMN_TEXT },
	};
	struct table *table = sheet_append(sheet, columns, G_N_ELEMENTS(columns));

	add_legend(table, sheet->screen, stretches->len - nr_lines);
	g_array_sort(stretches, busiest_first);
	g_array_sort(g_array_set_size(stretches, nr_lines), by_address);
	for (guint i = 0; i < nr_lines; i++) {
		measure(&lines[i], heat[i], nr_cells);
		for (guint cell = 0; cell < nr_cells; cell++)
			hottest = MAX(hottest, heat[i][cell]);
	}
	for (guint i = 0; i < nr_lines; i++) {
		if (page_compare_spaces(first_of(lines), first_of(&lines[nr_lines - 1])))
			table_put_id(table, first_of(&lines[i])->key.pid);
		else
			table_put_null(table);
		put_line(table, sheet->screen, &lines[i], heat[i], nr_cells, hottest);
	}
}
