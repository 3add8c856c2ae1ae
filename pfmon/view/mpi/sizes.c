// SPDX-License-Identifier: MIT
/* A histogram of messages' sizes, by powers of two. */
#include "view/ledger.h"
#include "view/mpi/call.h"

/* Its key's number is how many bits its sizes have. */
struct bin {
	struct ledger_key key;
	uint64_t messages;
	uint64_t bytes;
};

struct sizes {
	const struct filter *filter;
	bool by_sender;
	struct ledger bins;
	struct bin all;
};

static const char *const groupings[] = { "size", "sender", NULL };

static const struct column columns[] = {
	{ "min_bytes", "At least", COLUMN_COUNT }, { "max_bytes", "At most", COLUMN_COUNT },
	{ "messages", "Messages", COLUMN_COUNT },  { "percent", "Share", COLUMN_PERCENT },
	{ "bytes", "Bytes", COLUMN_COUNT },	   { "bytes_percent", "Share", COLUMN_PERCENT },
};

static void *open_sizes(const struct recording *recording, const struct view_options *options)
{
	struct sizes *sizes = g_new(struct sizes, 1);

	*sizes = (struct sizes){ &recording->filter, !g_strcmp0(options->by, "sender"),
				 .bins = ledger_new(sizeof(struct bin)) };
	return sizes;
}

static void add_to_bin(struct bin *bin, uint64_t bytes)
{
	bin->messages++;
	bin->bytes += bytes;
}

static void hear_sizes(void *state, const struct track *track, const struct pmu_record *record)
{
	struct sizes *sizes = state;
	const struct message *message = message_to_count(sizes->filter, track, record);
	struct ledger_key key = { 0 };
	uint64_t bytes;

	if (!message)
		return;
	bytes = message_bytes(message);
	key.rank = sizes->by_sender ? message->send.rank : 0;
	key.number = bytes ? 64 - __builtin_clzll(bytes) : 0;
	add_to_bin(ledger_entry(&sizes->bins, key), bytes);
	add_to_bin(&sizes->all, bytes);
}

static void put_bin(struct table *table, const struct sizes *sizes, const struct bin *bin)
{
	uint64_t least = bin->key.number ? UINT64_C(1) << (bin->key.number - 1) : 0;

	if (sizes->by_sender)
		table_put_rank(table, bin->key.rank);
	table_put_whole(table, least);
	table_put_whole(table, least ? least + (least - 1) : 0);
	table_put_whole(table, bin->messages);
	table_put_percent(table, bin->messages, sizes->all.messages);
	table_put_whole(table, bin->bytes);
	table_put_percent(table, bin->bytes, sizes->all.bytes);
}

static struct table *finish_sizes(void *state)
{
	g_autofree struct sizes *sizes = state;
	GPtrArray *bins = sizes->bins.entries;
	struct table *table = table_new();

	if (sizes->by_sender)
		table_add_column(table, "from", "From", COLUMN_ID);
	table_add_columns(table, columns, G_N_ELEMENTS(columns));
	table_add_section(table, "Point-to-point messages, by their size in bytes");
	g_ptr_array_sort(bins, ledger_by_key);
	for (guint i = 0; i < bins->len; i++)
		put_bin(table, sizes, bins->pdata[i]);
	ledger_release(&sizes->bins);
	return table;
}

const struct view view_sizes = {
	.name = "sizes",
	.help = "how large the messages were",
	.advice = NO_MESSAGES,
	.groupings = groupings,
	.open = open_sizes,
	.hear = hear_sizes,
	.finish = finish_sizes,
};
