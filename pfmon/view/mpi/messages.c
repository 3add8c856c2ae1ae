// SPDX-License-Identifier: MIT
/* Who sent how much to whom. */
#include "view/ledger.h"
#include "view/mpi/call.h"

/* A wider matrix would be harder to read than a list. */
#define MAX_MATRIX_RANKS 16

enum figure {
	MESSAGES,
	BYTES,
	UNMATCHED,
	NR_FIGURES
};

/* Its key's rank is the sender, and its number the receiver. */
struct pair {
	struct ledger_key key;
	uint64_t figures[NR_FIGURES];
};

struct traffic {
	const struct recording *recording;
	struct ledger pairs;
};

static const struct column columns[] = {
	{ "from", "From", COLUMN_ID },
	{ "to", "To", COLUMN_ID },
	{ "messages", "Messages", COLUMN_COUNT },
	{ "bytes", "Bytes", COLUMN_COUNT },
	{ "unmatched", "Unmatched", COLUMN_COUNT },
};

static void *open_traffic(const struct recording *recording, const struct view_options *options)
{
	struct traffic *traffic = g_new(struct traffic, 1);

	*traffic = (struct traffic){ recording, ledger_new(sizeof(struct pair)) };
	return traffic;
}

static struct pair *pair_of(struct traffic *traffic, int from, int to)
{
	return ledger_entry(&traffic->pairs, (struct ledger_key){ from, .number = to });
}

static void hear_traffic(void *state, const struct track *track, const struct pmu_record *record)
{
	struct traffic *traffic = state;
	const struct message *message = message_to_count(&traffic->recording->filter, track,
							 record);
	struct pair *pair;

	if (!message)
		return;
	pair = pair_of(traffic, message->send.rank, message->receive.rank);
	pair->figures[MESSAGES]++;
	pair->figures[BYTES] += message_bytes(message);
	pair->figures[UNMATCHED] += message->state == MESSAGE_UNMATCHED;
}

static struct table *make_list(GPtrArray *pairs)
{
	struct table *table = table_new();

	table_add_columns(table, columns, G_N_ELEMENTS(columns));
	table_add_section(table, "Point-to-point messages between world ranks");
	g_ptr_array_sort(pairs, ledger_by_key);
	for (guint i = 0; i < pairs->len; i++) {
		const struct pair *pair = pairs->pdata[i];

		table_put_rank(table, pair->key.rank);
		table_put_rank(table, pair->key.number);
		for (int figure = 0; figure < NR_FIGURES; figure++)
			table_put_whole(table, pair->figures[figure]);
	}
	return table;
}

static bool suits_a_matrix(const struct traffic *traffic)
{
	const GPtrArray *pairs = traffic->pairs.entries;
	int64_t nr_ranks = traffic->recording->nr_ranks;

	for (guint i = 0; i < pairs->len; i++) {
		const struct ledger_key *key = pairs->pdata[i];

		if (MIN(key->rank, key->number) < 0 || MAX(key->rank, key->number) >= nr_ranks)
			return false;
	}
	return pairs->len && nr_ranks <= MAX_MATRIX_RANKS;
}

static void put_matrix(struct table *table, struct traffic *traffic, enum figure figure)
{
	int nr_ranks = (int)traffic->recording->nr_ranks;

	table_add_section(table, "%s, from the rank of each row to that of each column",
			  columns[2 + figure].heading);
	for (int from = 0; from < nr_ranks; from++) {
		table_put_rank(table, from);
		for (int to = 0; to < nr_ranks; to++)
			table_put_whole(table, pair_of(traffic, from, to)->figures[figure]);
	}
}

static bool has_unmatched(const GPtrArray *pairs)
{
	for (guint i = 0; i < pairs->len; i++)
		if (((const struct pair *)pairs->pdata[i])->figures[UNMATCHED])
			return true;
	return false;
}

static struct table *make_matrices(struct traffic *traffic)
{
	struct table *table = table_new();

	table_add_columns(table, columns, 1);
	for (guint to = 0; to < traffic->recording->nr_ranks; to++) {
		g_autofree char *heading = g_strdup_printf("To %u", to);

		table_add_column(table, heading, heading, COLUMN_COUNT);
	}
	put_matrix(table, traffic, MESSAGES);
	put_matrix(table, traffic, BYTES);
	if (has_unmatched(traffic->pairs.entries))
		put_matrix(table, traffic, UNMATCHED);
	return table;
}

static struct table *finish_traffic(void *state)
{
	g_autofree struct traffic *traffic = state;
	struct table *table = make_list(traffic->pairs.entries);

	if (suits_a_matrix(traffic))
		table->readable = make_matrices(traffic);
	ledger_release(&traffic->pairs);
	return table;
}

const struct view view_messages = {
	.name = "messages",
	.help = "the messages and bytes from rank to rank",
	.advice = NO_MESSAGES,
	.open = open_traffic,
	.hear = hear_traffic,
	.finish = finish_traffic,
};
