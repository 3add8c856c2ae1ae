// SPDX-License-Identifier: MIT
#include "base/compare.h"
#include "base/hash.h"
#include "export/html/arrows.h"

struct arrow {
	uint64_t serial;
	uint64_t sent_ns;
	uint64_t received_ns;
	uint64_t bytes;
	uint64_t tag;
	guint sender;
	guint receiver;
};

/* Every nth message might always go to the same neighbour, so thinning goes by a hash. */
static uint64_t scatter(uint64_t id)
{
	return hash_number(id);
}

void arrows_init(struct sieve *arrows)
{
	sieve_init(arrows, sizeof(struct arrow));
}

void arrows_add(struct sieve *arrows, const struct message *message)
{
	struct arrow arrow = { .serial = scatter(message->id),
			       .sent_ns = message->send.begin_ns,
			       .received_ns = MAX(message->receive.end_ns, message->send.begin_ns),
			       .bytes = message_bytes(message),
			       .tag = message->tag,
			       .sender = message->send.thread->index,
			       .receiver = message->receive.thread->index };

	sieve_offer(arrows, &arrow);
}

static int by_sending(const void *one, const void *other)
{
	const struct arrow *a = one, *b = other;

	return COMPARE(a->sent_ns, b->sent_ns);
}

void arrows_put(const struct packing *packing, const char *key, struct sieve *arrows,
		const guint *lane_of_thread)
{
	const struct arrow *all = (void *)arrows->items->data;
	GString *columns = packing->columns;
	guint nr = arrows->items->len;

	g_array_sort(arrows->items, by_sending);
	packing_put_extent(packing, key, nr);
	for (guint i = 0; i < nr; i++)
		pack_number(columns, all[i].sent_ns - (i ? all[i - 1].sent_ns : 0));
	for (guint i = 0; i < nr; i++)
		pack_number(columns, all[i].received_ns - all[i].sent_ns);
	for (guint i = 0; i < nr; i++)
		pack_number(columns, lane_of_thread[all[i].sender]);
	for (guint i = 0; i < nr; i++)
		pack_number(columns, lane_of_thread[all[i].receiver]);
	for (guint i = 0; i < nr; i++)
		pack_number(columns, all[i].bytes);
	for (guint i = 0; i < nr; i++)
		pack_number(columns, all[i].tag);
}
