// SPDX-License-Identifier: MIT
/* A row for each page of each process, under the name of its busiest region. */
#include "base/compare.h"
#include "view/mem/sheet.h"

#define USUAL_PAGES 20

struct row {
	struct access_sum sum;
	const struct page *busiest;
};

static int compare_addresses(const struct page *a, const struct page *b)
{
	return page_compare_spaces(a, b) ?: COMPARE(a->key.number, b->key.number);
}

static int by_address(const void *one, const void *other)
{
	const struct page *a = *(void *const *)one, *b = *(void *const *)other;
	int order = compare_addresses(a, b) ?: COMPARE(sum_total(&b->sum), sum_total(&a->sum));

	return order ?: COMPARE(a->key.region->order, b->key.region->order);
}

static int busiest_first(const void *one, const void *other)
{
	const struct row *a = one, *b = other;

	return COMPARE(sum_total(&b->sum), sum_total(&a->sum)) ?:
		       compare_addresses(a->busiest, b->busiest);
}

static GArray *gather_rows(const struct histogram *histogram)
{
	g_autoptr(GPtrArray) pages = histogram_pages(histogram, by_address);
	GArray *rows = g_array_sized_new(false, false, sizeof(struct row), pages->len);

	for (guint i = 0; i < pages->len; i++) {
		const struct page *page = pages->pdata[i];

		if (!i || compare_addresses(pages->pdata[i - 1], page))
			g_array_append_val(rows, (struct row){ .busiest = page });
		sum_add(&g_array_index(rows, struct row, rows->len - 1).sum, &page->sum);
	}
	g_array_sort(rows, busiest_first);
	return rows;
}

static bool spans_processes(const GArray *rows)
{
	const struct row *row = (const struct row *)rows->data;

	for (guint i = 1; i < rows->len; i++)
		if (page_compare_spaces(row[i].busiest, row[0].busiest))
			return true;
	return false;
}

static void put_row(const struct sheet *sheet, const struct row *row)
{
	const struct page *page = row->busiest, *touch = touchers_find(sheet->touchers, page);
	struct table *table = sheet->table;

	sheet_put_sum(sheet, &row->sum);
	table_put_rank(table, page->key.part->rank);
	table_put_id(table, page->key.pid);
	table_put_address(table, page_address(page));
	table_put_node(table, page->user);
	table_put_node(table, page->home);
	table_put_node(table, touch ? touch->first_node : NO_NODE);
	table_put_tid(table, touch ? touch->first_tid : 0);
	table_put_text(table, page->key.region->key.name);
}

void sheet_by_page(const struct sheet *sheet)
{
	g_autoptr(GArray) rows = gather_rows(sheet->histogram);
	const struct column columns[] = {
		{ "rank", "Rank", COLUMN_ID },
		{ "pid", spans_processes(rows) ? "PID" : NULL, COLUMN_ID },
		{ "page", "Page", COLUMN_TEXT },
		{ "node", NULL, COLUMN_ID },
		{ "home", sheet->spans_nodes ? "Home" : NULL, COLUMN_ID },
		{ "first_node", NULL, COLUMN_ID },
		{ "first_tid", NULL, COLUMN_ID },
		{ "region", "Region", COLUMN_TEXT },
	};

	sheet_begin(sheet, "Memory by page", columns, G_N_ELEMENTS(columns));
	if (!sheet_has_detail(sheet))
		return;
	sheet->table->usual_top = USUAL_PAGES;
	for (guint i = 0; i < rows->len; i++)
		put_row(sheet, &g_array_index(rows, struct row, i));
	sheet_append_heat_map(sheet);
}
