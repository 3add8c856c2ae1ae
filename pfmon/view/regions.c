// SPDX-License-Identifier: MIT
/* The regions and the marks that the program named. */
#include <inttypes.h>
#include <stdlib.h>

#include "view/counts.h"
#include "view/points.h"

static const char *const groupings[] = { "name", "thread", "rank", NULL };

static const struct column thread_columns[] = {
	{ "pid", "PID", COLUMN_ID },
	{ "tid", "TID", COLUMN_ID },
};

static const struct column region_columns[] = {
	{ "calls", "Calls", COLUMN_COUNT },   { "total_ns", "Total", COLUMN_NS },
	{ "self_ns", "Self", COLUMN_NS },     { "threads", NULL, COLUMN_COUNT },
	{ "unfinished", NULL, COLUMN_COUNT }, { "unmatched_ends", NULL, COLUMN_COUNT },
	{ "overlaps", NULL, COLUMN_COUNT },
};

static const struct column mark_columns[] = {
	{ "calls", "Calls", COLUMN_COUNT },
	{ "last_value", "Last value", COLUMN_ID },
};

static int by_name_and_rank(const void *one, const void *other)
{
	const struct region *a = *(void *const *)one, *b = *(void *const *)other;

	return strcmp(a->name, b->name) ?: a->tid - b->tid;
}

static struct table *begin_table(struct points *points, const char *key, const char *heading)
{
	struct table *table = table_new();

	if (points->by_rank && points->table.nr)
		qsort(points->table.regions, points->table.nr, sizeof(void *), by_name_and_rank);
	else
		region_table_sort(&points->table);
	table_add_column(table, key, heading, COLUMN_TEXT);
	if (points->table.by_thread)
		table_add_column(table, "rank", "Rank", COLUMN_ID);
	if (points->table.by_thread && !points->by_rank)
		table_add_columns(table, thread_columns, G_N_ELEMENTS(thread_columns));
	table_add_section(table, "%ss, %s", heading,
			  points->by_rank ? "by name and rank" : "in the order of their first use");
	return table;
}

static void put_name(struct table *table, const struct points *points, const struct region *region)
{
	const struct thread *thread;

	table_put_text(table, region->name);
	if (points->by_rank) {
		table_put_rank(table, region->tid);
	} else if (points->table.by_thread) {
		thread = points->recording->threads->pdata[region->tid];
		table_put_rank(table, thread->part->rank);
		table_put_id(table, thread->pid);
		table_put_id(table, thread->tid);
	}
}

static void add_event_columns(struct table *table, const struct points *points, guint nth)
{
	const struct event *event = points->events->pdata[nth];
	bool is_exact = true;

	for (size_t i = 0; i < points->table.nr; i++) {
		const struct region *region = points->table.regions[i];

		is_exact &= region_count(region, region->total, nth).status == PMU_STATUS_EXACT;
	}
	table_add_judged_columns(table, event, is_exact);
	table_add_self_columns(table, event);
}

static void note_misuse(struct notes *notes, const struct region *region)
{
	if (region->unfinished)
		notes_add(notes, "%s: unfinished calls, which are left out: %" PRIu64, region->name,
			  region->unfinished);
	if (region->stray_ends)
		notes_add(notes, "%s: unmatched ends: %" PRIu64, region->name, region->stray_ends);
	if (region->overlaps)
		notes_add(notes, "%s: ends with a region still open inside: %" PRIu64, region->name,
			  region->overlaps);
}

static void put_region(struct table *table, const struct points *points,
		       const struct region *region)
{
	put_name(table, points, region);
	table_put_whole(table, region->calls);
	table_put_whole(table, region->total->raw);
	table_put_whole(table, region->self->raw);
	table_put_whole(table, region->nr_threads);
	table_put_whole(table, region->unfinished);
	table_put_whole(table, region->stray_ends);
	table_put_whole(table, region->overlaps);
	for (guint i = 0; i < points->events->len; i++) {
		struct pmu_count total = region_count(region, region->total, i);

		table_put_judged_count(table, points->events->pdata[i], total);
		table_put_text(table, pmu_reason_name(total.reason));
		table_put_judged_count(table, points->events->pdata[i],
				       region_count(region, region->self, i));
	}
	note_misuse(&table->notes, region);
}

static struct table *finish_regions(void *state)
{
	struct points *points = state;
	const struct filter *filter = &points->recording->filter;
	struct table *table = begin_table(points, "region", "Region");

	table_add_columns(table, region_columns, G_N_ELEMENTS(region_columns));
	for (guint i = 0; i < points->events->len; i++)
		add_event_columns(table, points, i);
	if (filter->from_ns || filter->to_ns)
		notes_add(&table->notes, "only calls that lie wholly within the times are counted");
	for (size_t i = 0; i < points->table.nr; i++) {
		const struct region *region = points->table.regions[i];

		if (region->calls || region->unfinished || region->stray_ends)
			put_region(table, points, region);
	}
	points_free(points);
	return table;
}

static void hear_marks(void *points, const struct track *track, const struct pmu_record *record)
{
	if (record->kind == PMU_RECORD_MARK || record->kind == PMU_RECORD_TRACK_END)
		points_hear(points, track, record);
}

static struct table *finish_marks(void *state)
{
	struct points *points = state;
	struct table *table = begin_table(points, "mark", "Mark");

	table_add_columns(table, mark_columns, G_N_ELEMENTS(mark_columns));
	for (size_t i = 0; i < points->table.nr; i++) {
		const struct region *mark = points->table.regions[i];

		if (!mark->marks)
			continue;
		put_name(table, points, mark);
		table_put_whole(table, mark->marks);
		table_put_id(table, mark->last_mark);
	}
	points_free(points);
	return table;
}

const struct view view_regions = {
	.name = "regions",
	.help = "the program's regions, with their counts",
	.advice =
		"no regions; pfmon record keeps those that a program names with pmu_region_begin()",
	.groupings = groupings,
	.may_be_default = true,
	.open = points_open,
	.hear = points_hear,
	.finish = finish_regions,
};

const struct view view_marks = {
	.name = "marks",
	.help = "the program's marks",
	.advice = "no marks; pfmon record keeps those that a program sets with pmu_mark()",
	.groupings = groupings,
	.may_be_default = true,
	.open = points_open,
	.hear = hear_marks,
	.finish = finish_marks,
};
