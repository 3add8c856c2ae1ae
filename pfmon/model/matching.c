// SPDX-License-Identifier: MIT
/*
 * MPI's messages do not overtake each other.  So within a channel the nth send that was
 * posted goes with the nth receive, whichever thread completed it, and whenever.
 */
#include <inttypes.h>

#include "base/compare.h"
#include "model/endpoint.h"
#include "model/job.h"

#define MAX_NAMED_CHANNELS 10

/* Holds its own keys, so that sorting stays within one array. */
struct posting {
	guint communicator;
	int sender;
	int receiver;
	bool is_receive;
	uint64_t tag;
	uint64_t order;
	uint64_t nr_left; /* of the messages that it stands for */
	struct endpoint *endpoint;
};

struct matching {
	const struct job *job;
	uint64_t *nr_messages;
	uint64_t nr_unmatched[2]; /* by is_receive */
	uint64_t nr_half_seen;
	guint nr_named;
};

static int compare_channels(const struct posting *a, const struct posting *b)
{
	int order = COMPARE(a->sender, b->sender);

	order = order ?: COMPARE(a->receiver, b->receiver);
	order = order ?: COMPARE(a->communicator, b->communicator);
	return order ?: COMPARE(a->tag, b->tag);
}

static int compare_postings(const void *one, const void *other)
{
	const struct posting *a = one, *b = other;
	int order = compare_channels(a, b);

	order = order ?: COMPARE(a->is_receive, b->is_receive);
	return order ?: COMPARE(a->order, b->order);
}

static int compare_orders(const void *a, const void *b)
{
	return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static void cancel_sends(const struct part *part)
{
	g_autoptr(GArray) orders = g_array_new(false, false, sizeof(uint64_t));

	for (guint i = 0; i < part->endpoints->len; i++)
		if (part_endpoint(part, i)->role == PMU_MESSAGE_SEND_CANCELLED)
			g_array_append_val(orders, part_endpoint(part, i)->order);
	g_array_sort(orders, compare_orders);
	for (guint i = 0; orders->len && i < part->endpoints->len; i++) {
		struct endpoint *endpoint = part_endpoint(part, i);

		if (endpoint->role == PMU_MESSAGE_SEND &&
		    g_array_binary_search(orders, &endpoint->order, compare_orders, NULL))
			endpoint->state = MESSAGE_CANCELLED;
	}
}

static uint64_t nr_messages_of(const struct endpoint *endpoint)
{
	if (endpoint->role == PMU_MESSAGE_SEND_UNSEEN ||
	    endpoint->role == PMU_MESSAGE_RECEIVE_UNSEEN)
		return endpoint->end.bytes;
	return endpoint->state == MESSAGE_UNMATCHED;
}

/* Each sender's are sorted apart, which keeps the sorts small however many ranks there are. */
static GArray *postings_of(GPtrArray *by_sender, int sender)
{
	guint slot = (guint)(sender - NO_RANK);

	if (slot >= by_sender->len)
		g_ptr_array_set_size(by_sender, (gint)slot + 1);
	if (!by_sender->pdata[slot])
		by_sender->pdata[slot] = g_array_new(false, false, sizeof(struct posting));
	return by_sender->pdata[slot];
}

static void post(GPtrArray *by_sender, struct endpoint *endpoint)
{
	bool sends = endpoint_sends(endpoint);
	struct posting posting = {
		.communicator = endpoint->communicator->index,
		.sender = sends ? endpoint->end.rank : endpoint->peer,
		.receiver = sends ? endpoint->peer : endpoint->end.rank,
		.is_receive = !sends,
		.tag = endpoint->tag,
		.order = endpoint->order,
		.nr_left = nr_messages_of(endpoint),
		.endpoint = endpoint,
	};

	if (posting.nr_left)
		g_array_append_val(postings_of(by_sender, posting.sender), posting);
}

static void pair(struct matching *matching, struct endpoint *send, struct endpoint *receive)
{
	if (send->state == MESSAGE_UNMATCHED && receive->state == MESSAGE_UNMATCHED) {
		send->state = receive->state = MESSAGE_MATCHED;
		send->id = receive->id = ++*matching->nr_messages;
		send->partner = receive;
		receive->partner = send;
	} else if (send->state != receive->state) {
		(send->state == MESSAGE_UNMATCHED ? send : receive)->state = MESSAGE_HALF_SEEN;
		matching->nr_half_seen++;
	}
}

static char *name_rank(int rank)
{
	return rank == NO_RANK ? g_strdup("an unknown rank") : g_strdup_printf("rank %d", rank);
}

static void name_channel(struct notes *notes, const struct posting *posting, uint64_t nr)
{
	const char *communicator = posting->endpoint->communicator->name;
	g_autofree char *sender = name_rank(posting->sender);
	g_autofree char *receiver = name_rank(posting->receiver);

	notes_add(notes, "unmatched %s from %s to %s with tag %" PRId64 "%s%s: %" PRIu64,
		  posting->is_receive ? "receives" : "sends", sender, receiver,
		  (int64_t)posting->tag, *communicator ? " in " : "", communicator, nr);
}

static void leave_unmatched(struct matching *matching, const struct posting *first,
			    const struct posting *end)
{
	uint64_t nr = 0;

	for (const struct posting *posting = first; posting < end; posting++)
		nr += posting->endpoint->state == MESSAGE_UNMATCHED;
	if (!nr)
		return;
	matching->nr_unmatched[first->is_receive] += nr;
	if (matching->nr_named++ < MAX_NAMED_CHANNELS)
		name_channel(matching->job->notes, first, nr);
}

/* Returns where the next channel begins. */
static struct posting *match_channel(struct matching *matching, struct posting *send,
				     const struct posting *limit)
{
	struct posting *receive, *sends_end = send, *end = send;

	for (; end < limit && !compare_channels(send, end); end++)
		sends_end += !end->is_receive;
	for (receive = sends_end; send < sends_end && receive < end;) {
		uint64_t nr = MIN(send->nr_left, receive->nr_left);

		pair(matching, send->endpoint, receive->endpoint);
		send->nr_left -= nr;
		receive->nr_left -= nr;
		send += !send->nr_left;
		receive += !receive->nr_left;
	}
	leave_unmatched(matching, send, sends_end);
	leave_unmatched(matching, receive, end);
	return end;
}

static void note_totals(const struct matching *matching)
{
	struct notes *notes = matching->job->notes;

	if (matching->nr_named > MAX_NAMED_CHANNELS)
		notes_add(notes, "unmatched in all: %" PRIu64 " sends and %" PRIu64 " receives",
			  matching->nr_unmatched[false], matching->nr_unmatched[true]);
	if (matching->nr_half_seen)
		notes_add(notes, "messages with one end while logging was off: %" PRIu64,
			  matching->nr_half_seen);
}

static void match_sender(struct matching *matching, GArray *postings)
{
	struct posting *first = &g_array_index(postings, struct posting, 0);

	g_array_sort(postings, compare_postings);
	for (struct posting *next = first; next < first + postings->len;)
		next = match_channel(matching, next, first + postings->len);
}

void job_match(const struct job *job, uint64_t *nr_messages)
{
	g_autoptr(GPtrArray) by_sender = g_ptr_array_new();
	struct matching matching = { .job = job, .nr_messages = nr_messages };

	for (guint i = 0; i < job->nr_parts; i++) {
		const struct part *part = job->parts[i];

		cancel_sends(part);
		for (guint nth = 0; nth < part->endpoints->len; nth++)
			post(by_sender, part_endpoint(part, nth));
	}
	for (guint i = 0; i < by_sender->len; i++) {
		g_autoptr(GArray) postings = by_sender->pdata[i];

		if (postings)
			match_sender(&matching, postings);
	}
	note_totals(&matching);
}
