// SPDX-License-Identifier: MIT
#include "base/compare.h"
#include "export/html/rows.h"
#include "export/html/strip.h"

struct item {
	const struct strip *strip;
	const struct bar *bar;
};

/* Filled from the end of the run to its beginning, since a parent ends after its children. */
struct rows {
	GArray *items[MAX_ROWS];
	uint64_t free_until_ns[MAX_ROWS];
	guint nr;
	uint64_t nr_too_deep;
};

static int by_end(const void *one, const void *other)
{
	const struct bar *a = ((const struct item *)one)->bar;
	const struct bar *b = ((const struct item *)other)->bar;

	if (a->end_ns != b->end_ns)
		return a->end_ns < b->end_ns ? -1 : 1;
	return COMPARE(b->begin_ns, a->begin_ns);
}

static GArray *gather(const GPtrArray *strips)
{
	GArray *items = g_array_new(false, false, sizeof(struct item));
	bool is_sorted = true;

	for (guint i = 0; i < strips->len; i++) {
		const struct strip *strip = strips->pdata[i];
		guint first = items->len;

		g_array_set_size(items, first + strip->bars->len);
		for (guint nth = first; nth < items->len; nth++) {
			struct item *item = &g_array_index(items, struct item, nth);

			*item = (struct item){ strip, strip_bar(strip, nth - first) };
			is_sorted = is_sorted && (!nth || by_end(item - 1, item) <= 0);
		}
	}
	if (!is_sorted)
		g_array_sort(items, by_end);
	return items;
}

static void place(struct rows *rows, const struct item *item)
{
	guint row = 0;

	while (row < rows->nr && item->bar->end_ns > rows->free_until_ns[row])
		row++;
	if (row == MAX_ROWS) {
		rows->nr_too_deep += item->bar->nr_slices;
		return;
	}
	if (row == rows->nr)
		rows->items[rows->nr++] = g_array_new(false, false, sizeof(*item));
	rows->free_until_ns[row] = item->bar->begin_ns;
	g_array_append_vals(rows->items[row], item, 1);
}

static const struct item *item_at(const GArray *row, guint nth)
{
	return &g_array_index(row, struct item, row->len - 1 - nth);
}

/* What is left to pack of one slice's details. */
struct rest {
	const char *next;
	const char *end;
};

static struct rest details_of(const struct item *item)
{
	const char *first = item->strip->details->str + item->bar->detail;

	return (struct rest){ first, first + strip_detail_size(item->strip, item->bar) };
}

static guint count_numbers(struct rest rest)
{
	guint nr = 0;

	while (rest.next < rest.end)
		nr += ends_number(*rest.next++);
	return nr;
}

/*
 * The varints of @numbers, which it destroys: the first byte of each, then the second of those
 * that have one, and so on.  Low bytes are noise and high ones are not, so they compress best apart.
 */
static void pack_planes(GString *columns, uint64_t *numbers, guint nr)
{
	while (nr) {
		size_t start = columns->len;
		char *plane = g_string_set_size(columns, start + nr)->str + start;
		guint nr_left = 0;

		for (guint i = 0; i < nr; i++) {
			uint64_t high = numbers[i] >> 7;

			plane[i] = (char)(high ? numbers[i] | 0x80 : numbers[i]);
			numbers[nr_left] = high;
			nr_left += !!high;
		}
		nr = nr_left;
	}
}

/* Takes one number from each, and gives how many have more. */
static guint take_numbers(uint64_t *numbers, struct rest *rests, guint nr)
{
	guint nr_left = 0;

	for (guint i = 0; i < nr; i++) {
		numbers[i] = unpack_number(&rests[i].next);
		if (rests[i].next < rests[i].end)
			rests[nr_left++] = rests[i];
	}
	return nr_left;
}

/* How many numbers each has, then the first of each, and so on: like ones compress best together. */
static void pack_details(GString *columns, const GArray *row)
{
	uint64_t *numbers = g_new(uint64_t, row->len);
	struct rest *rests = g_new(struct rest, row->len);
	guint nr = 0;

	for (guint i = 0; i < row->len; i++) {
		guint nr_numbers = count_numbers(rests[nr] = details_of(item_at(row, i)));

		pack_number(columns, nr_numbers);
		nr += !!nr_numbers;
	}
	while (nr) {
		guint nr_left = take_numbers(numbers, rests, nr);

		pack_planes(columns, numbers, nr);
		nr = nr_left;
	}
	g_free(rests);
	g_free(numbers);
}

static void pack_row(GString *columns, const GArray *row)
{
	uint64_t *gaps = g_new(uint64_t, row->len);
	uint64_t *durations = g_new(uint64_t, row->len);
	uint64_t end_ns = 0;
	guint nr = row->len;

	for (guint i = 0; i < nr; i++) {
		const struct bar *bar = item_at(row, i)->bar;

		pack_number(columns, bar->label);
		gaps[i] = bar->begin_ns - end_ns;
		durations[i] = bar->end_ns - bar->begin_ns;
		end_ns = bar->end_ns;
	}
	pack_planes(columns, gaps, nr);
	pack_planes(columns, durations, nr);
	g_free(durations);
	g_free(gaps);
	pack_details(columns, row);
}

uint64_t rows_put(const struct packing *packing, const char *key, const GPtrArray *strips)
{
	g_autoptr(GArray) items = gather(strips);
	struct rows rows = { .nr = 0 };

	for (guint i = items->len; i--;)
		place(&rows, &g_array_index(items, struct item, i));
	json_open(packing->json, key, '[');
	for (guint i = 0; i < rows.nr; i++) {
		packing_put_extent(packing, NULL, rows.items[i]->len);
		pack_row(packing->columns, rows.items[i]);
		g_array_unref(rows.items[i]);
	}
	json_close(packing->json, ']');
	return rows.nr_too_deep;
}
