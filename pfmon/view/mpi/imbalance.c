// SPDX-License-Identifier: MIT
/* Each rank's time inside and outside MPI, and how much of it went in waiting for others. */
#include <inttypes.h>

#include "view/ledger.h"
#include "view/mpi/collectives.h"
#include "view/mpi/waits.h"

/* A track's time from MPI_Init's return, or its first call, to MPI_Finalize, or its last. */
struct span {
	uint64_t begin_ns;
	uint64_t end_ns;
	uint64_t mpi_ns;
	uint64_t collective_ns;
	bool has_ended;
};

struct row {
	struct ledger_key key;
	const char *host;
	uint64_t nr_threads;
	uint64_t outside_ns;
	uint64_t mpi_ns;
	uint64_t collective_ns;
	uint64_t collective_wait_ns;
	uint64_t late_sender_ns;
};

struct balance {
	const struct filter *filter;
	GPtrArray *spans; /* by track */
	struct ledger rows;
	struct waits *waits;
	struct collectives *collectives;
};

static const struct column columns[] = {
	{ "rank", "Rank", COLUMN_ID },
	{ "outside_ns", "Outside MPI", COLUMN_NS },
	{ "percent_of_mean", "Of the mean", COLUMN_PERCENT },
	{ "mpi_ns", "In MPI", COLUMN_NS },
	{ "mpi_percent", "Share", COLUMN_PERCENT },
	{ "collective_ns", "Collectives", COLUMN_NS },
	{ "collective_wait_ns", "Waiting there", COLUMN_NS },
	{ "late_sender_ns", "Late senders", COLUMN_NS },
	{ "threads", NULL, COLUMN_COUNT },
	{ "host", "Host", COLUMN_TEXT },
};

static struct row *row_of(struct balance *balance, int rank)
{
	return ledger_entry(&balance->rows, (struct ledger_key){ .rank = rank });
}

static void add_late_sender(void *balance, const struct mpi_call *call, int sender, uint64_t ns)
{
	row_of(balance, call->rank)->late_sender_ns += ns;
}

static void add_arrival(void *data, const struct arrival *arrival, uint64_t wait_ns)
{
	struct balance *balance = data;

	if (filter_passes_thread(balance->filter, arrival->thread) &&
	    filter_passes_time(balance->filter, arrival->begin_ns))
		row_of(balance, arrival->thread->part->rank)->collective_wait_ns += wait_ns;
}

static void *open_balance(const struct recording *recording, const struct view_options *options)
{
	struct balance *balance = g_new(struct balance, 1);

	*balance = (struct balance){ &recording->filter, g_ptr_array_new(),
				     ledger_new(sizeof(struct row)),
				     waits_new(&recording->filter, add_late_sender, balance),
				     collectives_new() };
	return balance;
}

static void extend(struct span *span, const struct mpi_call *call)
{
	uint64_t duration_ns = call->end_ns - call->begin_ns;

	if (g_str_equal(call->name, "MPI_Init") || g_str_equal(call->name, "MPI_Init_thread")) {
		*span = (struct span){ call->end_ns, .end_ns = call->end_ns };
	} else if (g_str_equal(call->name, "MPI_Finalize")) {
		span->end_ns = MAX(span->end_ns, call->begin_ns);
		span->has_ended = true;
	} else if (!span->has_ended) {
		span->end_ns = MAX(span->end_ns, call->end_ns);
		span->mpi_ns += duration_ns;
		span->collective_ns += call->class == PMU_MPI_COLLECTIVE ? duration_ns : 0;
	}
}

static void hear_call(struct balance *balance, const struct track *track, struct mpi_call call)
{
	void **span = track_slot(balance->spans, track);

	collectives_add(balance->collectives, track->thread, &call);
	if (!filter_passes_thread(balance->filter, track->thread) ||
	    !filter_passes_time(balance->filter, call.begin_ns))
		return;
	if (!*span)
		*span = g_memdup2(&(struct span){ .begin_ns = call.begin_ns }, sizeof(struct span));
	extend(*span, &call);
}

static void end_span(struct balance *balance, const struct track *track)
{
	g_autofree struct span *span = g_steal_pointer(track_slot(balance->spans, track));
	const struct part *part = track->thread->part;
	struct row *row;

	if (!span)
		return;
	row = row_of(balance, part->rank);
	row->host = part->host[PMU_HOST_NAME];
	row->nr_threads++;
	row->outside_ns += MAX(span->end_ns - span->begin_ns, span->mpi_ns) - span->mpi_ns;
	row->mpi_ns += span->mpi_ns;
	row->collective_ns += span->collective_ns;
}

static void hear_balance(void *state, const struct track *track, const struct pmu_record *record)
{
	struct balance *balance = state;

	if (filter_passes_thread(balance->filter, track->thread))
		waits_hear(balance->waits, track, record);
	if (record->kind == PMU_RECORD_MPI_CALL)
		hear_call(balance, track, mpi_call_of(track, record));
	else if (record->kind == PMU_RECORD_TRACK_END)
		end_span(balance, track);
}

static void put_row(struct table *table, const struct row *row, uint64_t mean_ns)
{
	table_put_rank(table, row->key.rank);
	table_put_whole(table, row->outside_ns);
	table_put_percent(table, row->outside_ns, mean_ns);
	table_put_whole(table, row->mpi_ns);
	table_put_percent(table, row->mpi_ns, row->mpi_ns + row->outside_ns);
	table_put_whole(table, row->collective_ns);
	table_put_whole(table, row->collective_wait_ns);
	table_put_whole(table, row->late_sender_ns);
	table_put_whole(table, row->nr_threads);
	table_put_text(table, row->host);
}

static void put_rows(struct table *table, GPtrArray *rows)
{
	uint64_t sum_ns = 0;

	g_ptr_array_sort(rows, ledger_by_key);
	for (guint i = 0; i < rows->len; i++) {
		const struct row *row = rows->pdata[i];

		sum_ns += row->outside_ns;
		if (row->nr_threads > 1)
			notes_add(&table->notes, "a rank's threads that call MPI are added up");
	}
	for (guint i = 0; i < rows->len; i++)
		put_row(table, rows->pdata[i], sum_ns / rows->len);
}

static struct table *finish_balance(void *state)
{
	g_autofree struct balance *balance = state;
	uint64_t nr_unpaired = collectives_finish(balance->collectives, add_arrival, balance);
	struct table *table = table_new();

	table_add_columns(table, columns, G_N_ELEMENTS(columns));
	table_add_section(table, "Each rank's time between MPI_Init and MPI_Finalize");
	if (nr_unpaired)
		notes_add(&table->notes,
			  "collective calls whose waiting is left out, since not every member "
			  "logged the same ones: %" PRIu64,
			  nr_unpaired);
	put_rows(table, balance->rows.entries);
	waits_free(balance->waits);
	ledger_release(&balance->rows);
	g_ptr_array_unref(balance->spans);
	return table;
}

const struct view view_imbalance = {
	.name = "imbalance",
	.help = "each rank's time outside MPI, inside it, and waiting",
	.advice = NO_MPI_CALLS,
	.hears_all = true,
	.open = open_balance,
	.hear = hear_balance,
	.finish = finish_balance,
};
