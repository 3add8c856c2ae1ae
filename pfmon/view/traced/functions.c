// SPDX-License-Identifier: MIT
/* Each traced function's calls, times and counts. */
#include <inttypes.h>

#include "view/counts.h"
#include "view/traced/totals.h"
#include "view/view.h"

static const char *const groupings[] = { "function", "class", "thread", "rank", NULL };

static const struct column columns[] = {
	{ "calls", "Calls", COLUMN_COUNT },   { "total_ns", "Total", COLUMN_NS },
	{ "self_ns", "Self", COLUMN_NS },     { "unwound", NULL, COLUMN_COUNT },
	{ "unfinished", NULL, COLUMN_COUNT },
};

static void *open_functions(const struct recording *recording, const struct view_options *options)
{
	return call_totals_new(recording, MAX(view_grouping(&view_functions, options), 0));
}

static void add_event_columns(struct table *table, const struct call_totals *totals, guint nth)
{
	const struct event *event = totals->events->pdata[nth];
	bool is_exact = true;

	for (guint i = 0; i < totals->rows->len; i++) {
		const struct call_total *row = totals->rows->pdata[i];

		is_exact &= !row->calls ||
			    call_total_counts(row, nth).total.status == PMU_STATUS_EXACT;
	}
	table_add_judged_columns(table, event, is_exact);
	table_add_self_columns(table, event);
}

static void add_columns(struct table *table, const struct call_totals *totals)
{
	table_add_columns(table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < totals->events->len; i++)
		add_event_columns(table, totals, i);
	if (totals->by == CALLS_BY_CLASS)
		table_add_column(table, "class", "Class", COLUMN_TEXT);
	if (totals->by == CALLS_BY_THREAD || totals->by == CALLS_BY_RANK)
		table_add_column(table, "rank", "Rank", COLUMN_ID);
	if (totals->by == CALLS_BY_THREAD) {
		table_add_column(table, "pid", "PID", COLUMN_ID);
		table_add_column(table, "tid", "TID", COLUMN_ID);
	}
	table_add_column(table, "library", "Library", COLUMN_TEXT);
	table_add_column(table, "function", "Function", COLUMN_TEXT);
}

static void put_counts(struct table *table, const struct event *event, struct call_counts counts)
{
	struct pmu_count total = tally_count(&counts.total);

	table_put_judged_count(table, event, total);
	table_put_text(table, pmu_reason_name(total.reason));
	table_put_judged_count(table, event, tally_count(&counts.self));
}

static void put_grouping(struct table *table, enum calls_by by, const void *with)
{
	const struct thread *thread = with;

	if (by == CALLS_BY_CLASS) {
		table_put_text(table, with);
	} else if (by == CALLS_BY_RANK) {
		table_put_rank(table, ((const struct part *)with)->rank);
	} else if (by == CALLS_BY_THREAD) {
		table_put_rank(table, thread->part->rank);
		table_put_id(table, thread->pid);
		table_put_id(table, thread->tid);
	}
}

static void put_row(struct table *table, const struct call_totals *totals,
		    const struct call_total *row)
{
	table_put_whole(table, row->calls);
	table_put_whole(table, row->total_ns);
	table_put_whole(table, row->self_ns);
	table_put_whole(table, row->unwound);
	table_put_whole(table, row->unfinished);
	for (guint i = 0; i < totals->events->len; i++)
		put_counts(table, totals->events->pdata[i], call_total_counts(row, i));
	put_grouping(table, totals->by, row->with);
	table_put_text(table, row->function->module->name);
	table_put_text(table, row->function->name);
}

static void note_limits(struct notes *notes, const struct call_totals *totals)
{
	call_totals_note(totals, notes);
	if (totals->nr_uncounted)
		notes_add(notes, "calls of which only the callees' events were counted: %" PRIu64,
			  totals->nr_uncounted);
	if (totals->events->len && (totals->filter->from_ns || totals->filter->to_ns))
		notes_add(notes, "a call that lies partly within the times has all of its events");
}

static struct table *finish_functions(void *state)
{
	struct call_totals *totals = state;
	struct table *table = table_new();

	call_totals_sort(totals, true);
	add_columns(table, totals);
	table_add_section(table, "Traced functions, by their own time");
	note_limits(&table->notes, totals);
	for (guint i = 0; i < totals->rows->len; i++) {
		const struct call_total *row = totals->rows->pdata[i];

		if (row->calls)
			put_row(table, totals, row);
	}
	call_totals_free(totals);
	return table;
}

const struct view view_functions = {
	.name = "functions",
	.help = "traced calls, with their times and counts",
	.advice = NO_CALLS,
	.groupings = groupings,
	.may_be_default = true,
	.open = open_functions,
	.hear = call_totals_hear,
	.finish = finish_functions,
};
