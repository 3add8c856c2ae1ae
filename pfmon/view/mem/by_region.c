// SPDX-License-Identifier: MIT
/* A row for each region. */
#include "view/mem/sheet.h"

#define USUAL_PLACEMENTS 20

/* People are shown an unused region only if it has so many bytes.  Smaller ones sort last. */
#define LARGE (64 << 10)

static const char *const kind_names[] = {
	[PMU_AREA_ANONYMOUS] = "anonymous", [PMU_AREA_STATIC] = "static",
	[PMU_AREA_HEAP] = "heap",	    [PMU_AREA_STACK] = "stack",
	[PMU_AREA_FILE] = "file",	    [PMU_AREA_NAMED] = "named",
};

static const struct column region_columns[] = {
	{ "kind", "Kind", COLUMN_TEXT },      { "region", "Region", COLUMN_TEXT },
	{ "library", NULL, COLUMN_TEXT },     { "function", NULL, COLUMN_TEXT },
	{ "file", NULL, COLUMN_TEXT },	      { "line", NULL, COLUMN_ID },
	{ "bytes", NULL, COLUMN_COUNT },      { "pages", NULL, COLUMN_COUNT },
	{ "huge_pages", NULL, COLUMN_COUNT }, { "moved_pages", NULL, COLUMN_COUNT },
	{ "node", NULL, COLUMN_ID },	      { "home", NULL, COLUMN_ID },
	{ "first_node", NULL, COLUMN_ID },    { "first_tid", NULL, COLUMN_ID },
	{ "advice", NULL, COLUMN_TEXT },
};

static const struct column placement_columns[] = {
	{ "remote", "Remote", COLUMN_PERCENT },	 { "node", "Used from", COLUMN_ID },
	{ "home", "Home", COLUMN_ID },		 { "first_node", "First touch", COLUMN_ID },
	{ "first_tid", "By thread", COLUMN_ID }, { "moved", "Pages moved", COLUMN_COUNT },
	{ "region", "Region", COLUMN_TEXT },
};

static void put_identity(const struct sheet *sheet, const struct region_key *key)
{
	const struct module *module = key->site ? key->site->module : key->module;
	struct source_line line = { 0 };
	struct table *table = sheet->table;

	if (key->site)
		line = sources_find_own(sheet->sources, key->site);
	table_put_text(table, kind_names[key->kind]);
	table_put_text(table, key->name);
	table_put_text(table, module ? module->name : NULL);
	table_put_text(table, key->site ? key->site->function->name : NULL);
	table_put_text(table, line.file);
	if (line.file)
		table_put_id(table, line.number);
	else
		table_put_null(table);
}

static void put_placement(struct table *table, const struct placement *placement)
{
	table_put_node(table, placement->user.node);
	table_put_node(table, placement->home.node);
	table_put_node(table, placement->first.node);
	table_put_tid(table, placement->first_tid);
}

static void put_region(const struct sheet *sheet, const struct mem_region *region)
{
	struct placement placement = placement_of(region, sheet->touchers);
	g_autofree char *advice = placement_advise(sheet->histogram, region, &placement);
	struct table *table = sheet->table;

	sheet_put_sum(sheet, &region->sum);
	put_identity(sheet, &region->key);
	table_put_whole(table, region->bytes);
	if (sheet->histogram->unit->is_coarse)
		table_put_null(table);
	else
		table_put_whole(table, region->nr_pages);
	table_put_whole(table, region->nr_huge);
	table_put_whole(table, region->nr_moved);
	put_placement(table, &placement);
	table_put_text(table, advice);
}

void sheet_by_region(const struct sheet *sheet)
{
	sheet_begin(sheet, "Memory by region", region_columns, G_N_ELEMENTS(region_columns));
	if (!sum_total(&sheet->histogram->sum))
		return;
	for (guint i = 0; i < sheet->regions->len; i++) {
		const struct mem_region *region = sheet->regions->pdata[i];

		put_region(sheet, region);
		if (sum_total(&region->sum) || region->bytes >= LARGE)
			sheet->table->usual_top++;
	}
	if (sheet->spans_nodes)
		sheet_append_placements(sheet);
	if (!sheet->histogram->unit->is_coarse)
		sheet_append_heat_map(sheet);
}

void sheet_append_placements(const struct sheet *sheet)
{
	struct table *table = sheet_append(sheet, placement_columns,
					   G_N_ELEMENTS(placement_columns));

	table->usual_top = USUAL_PLACEMENTS;
	table_add_section(table, "Each region's main nodes");
	for (guint i = 0; i < sheet->regions->len; i++) {
		const struct mem_region *region = sheet->regions->pdata[i];
		struct placement placement = placement_of(region, sheet->touchers);

		if (!sum_total(&region->sum))
			break;
		table_put_percent(table, region->sum.remote, region->sum.located);
		put_placement(table, &placement);
		if (region->nr_moved)
			table_put_whole(table, region->nr_moved);
		else
			table_put_null(table);
		table_put_text(table, region->key.name);
	}
}
