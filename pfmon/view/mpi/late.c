// SPDX-License-Identifier: MIT
/* Late senders: who waited how long for whom, and where. */
#include "base/compare.h"
#include "view/ledger.h"
#include "view/mpi/sites.h"
#include "view/mpi/waits.h"

/* Its key's number is the sender. */
struct row {
	struct ledger_key key;
	uint64_t waits;
	uint64_t wait_ns;
	uint64_t max_ns;
};

struct lateness {
	struct table *table;
	struct sites *sites;
	struct waits *waits;
	struct ledger rows;
};

static const struct column columns[] = {
	{ "rank", "Rank", COLUMN_ID },	    { "sender", "Waited for", COLUMN_ID },
	{ "waits", "Times", COLUMN_COUNT }, { "wait_ns", "Total", COLUMN_NS },
	{ "max_ns", "Longest", COLUMN_NS }, { "function", "In", COLUMN_TEXT },
};

static void add_wait(void *data, const struct mpi_call *call, int sender, uint64_t wait_ns)
{
	struct lateness *lateness = data;
	struct ledger_key key = { call->rank, sender, call->name,
				  sites_find(lateness->sites, call->location) };
	struct row *row = ledger_entry(&lateness->rows, key);

	row->waits++;
	row->wait_ns += wait_ns;
	row->max_ns = MAX(row->max_ns, wait_ns);
}

static void *open_lateness(const struct recording *recording, const struct view_options *options)
{
	struct lateness *lateness = g_new(struct lateness, 1);
	struct table *table = table_new();

	*lateness = (struct lateness){ table, sites_new(&table->notes),
				       waits_new(&recording->filter, add_wait, lateness),
				       ledger_new(sizeof(struct row)) };
	return lateness;
}

static void hear_lateness(void *state, const struct track *track, const struct pmu_record *record)
{
	waits_hear(((struct lateness *)state)->waits, track, record);
}

static int by_wait(const void *one, const void *other)
{
	const struct row *a = *(void *const *)one, *b = *(void *const *)other;

	return COMPARE(b->wait_ns, a->wait_ns) ?: ledger_by_key(one, other);
}

static void put_row(struct table *table, const struct row *row)
{
	table_put_rank(table, row->key.rank);
	table_put_rank(table, row->key.number);
	table_put_whole(table, row->waits);
	table_put_whole(table, row->wait_ns);
	table_put_whole(table, row->max_ns);
	table_put_text(table, row->key.function);
	table_put_site(table, row->key.site);
}

static struct table *finish_lateness(void *state)
{
	g_autofree struct lateness *lateness = state;
	GPtrArray *rows = lateness->rows.entries;
	struct table *table = lateness->table;

	table_add_columns(table, columns, G_N_ELEMENTS(columns));
	table_add_site_columns(table);
	table_add_section(table, "Waits for messages that had not yet been sent");
	g_ptr_array_sort(rows, by_wait);
	for (guint i = 0; i < rows->len; i++)
		put_row(table, rows->pdata[i]);
	ledger_release(&lateness->rows);
	waits_free(lateness->waits);
	sites_free(lateness->sites);
	return table;
}

const struct view view_late_senders = {
	.name = "late-senders",
	.help = "which rank waited for whose messages, and where",
	.advice = "no receive that began before its send; pfmon record --mpi logs messages",
	.open = open_lateness,
	.hear = hear_lateness,
	.finish = finish_lateness,
};
