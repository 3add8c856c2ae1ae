// SPDX-License-Identifier: MIT
/* The time, calls, bytes and counts of MPI's functions. */
#include <inttypes.h>

#include "base/compare.h"
#include "model/reading.h"
#include "view/counts.h"
#include "view/ledger.h"
#include "view/mpi/call.h"
#include "view/mpi/sites.h"

struct grouping {
	bool by_rank;
	bool by_function;
	bool by_site;
};

static const char *const grouping_names[] = {
	"rank+function", "function", "rank", "site", "rank+site", NULL,
};

/* In the order of their names. */
static const struct grouping groupings[] = {
	{ .by_rank = true, .by_function = true },
	{ .by_function = true },
	{ .by_rank = true },
	{ .by_function = true, .by_site = true },
	{ .by_rank = true, .by_function = true, .by_site = true },
};

struct counted {
	struct tally tally;
	uint64_t calls;
};

struct row {
	struct ledger_key key;
	uint64_t calls;
	uint64_t unfinished;
	uint64_t total_ns;
	uint64_t max_ns;
	uint64_t sent;
	uint64_t received;
	GArray *counts; /* of struct counted, by the event's index */
};

struct calls {
	const struct recording *recording;
	const struct grouping *grouping;
	struct table *table;
	struct sites *sites;
	struct ledger rows;
	GPtrArray *events;
	uint64_t total_ns;
};

static const struct column columns[] = {
	{ "calls", "Calls", COLUMN_COUNT },	  { "total_ns", "Total", COLUMN_NS },
	{ "percent", "Share", COLUMN_PERCENT },	  { "max_ns", "Longest", COLUMN_NS },
	{ "bytes", "Bytes", COLUMN_COUNT },	  { "sent_bytes", NULL, COLUMN_COUNT },
	{ "received_bytes", NULL, COLUMN_COUNT }, { "unfinished", NULL, COLUMN_COUNT },
};

static void *open_calls(const struct recording *recording, const struct view_options *options)
{
	struct calls *calls = g_new(struct calls, 1);
	struct table *table = table_new();

	*calls = (struct calls){ .recording = recording,
				 .grouping = &groupings[MAX(view_grouping(&view_mpi, options), 0)],
				 .table = table,
				 .sites = sites_new(&table->notes),
				 .rows = ledger_new(sizeof(struct row)),
				 .events = g_ptr_array_new() };
	return calls;
}

static struct row *row_of(struct calls *calls, const struct mpi_call *call)
{
	const struct grouping *grouping = calls->grouping;
	struct ledger_key key = {
		.rank = grouping->by_rank ? call->rank : 0,
		.function = grouping->by_function ? call->name : NULL,
		.site = grouping->by_site ? sites_find(calls->sites, call->location) : NULL,
	};

	return ledger_entry(&calls->rows, key);
}

static struct counted *counted_in(struct row *row, const struct event *event)
{
	if (!row->counts)
		row->counts = g_array_new(false, true, sizeof(struct counted));
	if (event->index >= row->counts->len)
		g_array_set_size(row->counts, event->index + 1);
	return &g_array_index(row->counts, struct counted, event->index);
}

static void add_counts(struct calls *calls, struct row *row, const struct track *track,
		       const struct pmu_record *record)
{
	for (guint i = 0; i < track->nr_events; i++) {
		struct counted *counted = counted_in(row, track->events[i]);
		struct tally reading = reading_of(record, i);

		if (!counted->calls++ && !g_ptr_array_find(calls->events, track->events[i], NULL))
			g_ptr_array_add(calls->events, (void *)track->events[i]);
		tally_add_stretch(&counted->tally, &(struct tally){ 0 }, &reading);
	}
}

static void hear_calls(void *state, const struct track *track, const struct pmu_record *record)
{
	struct calls *calls = state;
	struct mpi_call call;
	struct row *row;

	if (record->kind != PMU_RECORD_MPI_CALL ||
	    !filter_passes_time(&calls->recording->filter, record->time_ns))
		return;
	call = mpi_call_of(track, record);
	row = row_of(calls, &call);
	row->calls++;
	row->unfinished += call.is_unfinished;
	row->total_ns += call.end_ns - call.begin_ns;
	row->max_ns = MAX(row->max_ns, call.end_ns - call.begin_ns);
	row->sent += call.sent;
	row->received += call.received;
	calls->total_ns += call.end_ns - call.begin_ns;
	if (!call.is_unfinished)
		add_counts(calls, row, track, record);
}

static struct pmu_count count_in(struct row *row, const struct event *event)
{
	struct counted counted = *counted_in(row, event);

	if (counted.calls + row->unfinished < row->calls)
		tally_degrade(&counted.tally, PMU_STATUS_PARTIAL, PMU_REASON_LOST_THREADS);
	if (row->unfinished)
		tally_degrade(&counted.tally, PMU_STATUS_PARTIAL, PMU_REASON_NONE);
	return tally_count(&counted.tally);
}

static void add_event_columns(struct calls *calls, const struct event *event)
{
	const GPtrArray *rows = calls->rows.entries;
	bool is_exact = true;

	for (guint i = 0; i < rows->len; i++)
		is_exact &= count_in(rows->pdata[i], event).status == PMU_STATUS_EXACT;
	table_add_judged_columns(calls->table, event, is_exact);
}

static void add_columns(struct calls *calls)
{
	if (calls->grouping->by_rank)
		table_add_column(calls->table, "rank", "Rank", COLUMN_ID);
	if (calls->grouping->by_function)
		table_add_column(calls->table, "function", "Function", COLUMN_TEXT);
	table_add_columns(calls->table, columns, G_N_ELEMENTS(columns));
	for (guint i = 0; i < calls->events->len; i++)
		add_event_columns(calls, calls->events->pdata[i]);
	if (calls->grouping->by_site)
		table_add_site_columns(calls->table);
}

static void put_figures(struct table *table, const struct row *row, uint64_t all_ns)
{
	table_put_whole(table, row->calls);
	table_put_whole(table, row->total_ns);
	table_put_percent(table, row->total_ns, all_ns);
	table_put_whole(table, row->max_ns);
	table_put_whole(table, row->sent + row->received);
	table_put_whole(table, row->sent);
	table_put_whole(table, row->received);
	table_put_whole(table, row->unfinished);
}

static void put_row(struct calls *calls, struct row *row)
{
	struct table *table = calls->table;

	if (calls->grouping->by_rank)
		table_put_rank(table, row->key.rank);
	if (calls->grouping->by_function)
		table_put_text(table, row->key.function);
	put_figures(table, row, calls->total_ns);
	for (guint i = 0; i < calls->events->len; i++) {
		struct pmu_count count = count_in(row, calls->events->pdata[i]);

		table_put_judged_count(table, calls->events->pdata[i], count);
		table_put_text(table, pmu_reason_name(count.reason));
	}
	if (calls->grouping->by_site)
		table_put_site(table, row->key.site);
	if (row->unfinished)
		notes_add(
			&table->notes,
			"%s has a call that never returned; it lasts until its rank ended, and has no counts",
			row->key.function ?: "MPI");
	g_clear_pointer(&row->counts, g_array_unref);
}

static int by_rank_and_time(const void *one, const void *other)
{
	const struct row *a = *(void *const *)one, *b = *(void *const *)other;

	return ledger_by_key(one, other) ?: COMPARE(b->total_ns, a->total_ns);
}

static struct table *finish_calls(void *state)
{
	g_autofree struct calls *calls = state;
	GPtrArray *rows = calls->rows.entries;

	add_columns(calls);
	table_add_section(calls->table, "MPI calls, with their share of all the time in MPI");
	g_ptr_array_sort(rows, by_rank_and_time);
	for (guint i = 0; i < rows->len; i++)
		put_row(calls, rows->pdata[i]);
	g_ptr_array_unref(calls->events);
	ledger_release(&calls->rows);
	sites_free(calls->sites);
	return calls->table;
}

const struct view view_mpi = {
	.name = "mpi",
	.help = "MPI's time, calls and bytes",
	.advice = NO_MPI_CALLS,
	.groupings = grouping_names,
	.may_be_default = true,
	.is_preferred = true,
	.open = open_calls,
	.hear = hear_calls,
	.finish = finish_calls,
};
