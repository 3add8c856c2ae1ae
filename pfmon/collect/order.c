// SPDX-License-Identifier: MIT
/*
 * A cause is committed before its effect is stamped.  So a second look at the rings
 * finds the causes of all that the first look found due, and of anything that was
 * stamped before that.  The merge stops there, and needs no clock of its own.
 */
#include <stdlib.h>

#include "base/message.h"
#include "collect/order.h"

/* A binary heap of the rings that have records, with the lowest stamp on top. */
struct queue {
	struct ring **rings;
	size_t nr;
	size_t nr_due; /* of them */
};

static bool is_due(const struct ring *ring)
{
	return ring->tail < ring->due && !ring->is_damaged;
}

static size_t earlier_child(const struct queue *queue, size_t parent)
{
	size_t child = 2 * parent + 1;

	return child + (child + 1 < queue->nr &&
			queue->rings[child + 1]->stamp < queue->rings[child]->stamp);
}

static void sift_down(struct queue *queue, size_t place)
{
	struct ring *ring = queue->rings[place];

	for (size_t child; (child = earlier_child(queue, place)) < queue->nr &&
			   queue->rings[child]->stamp < ring->stamp;
	     place = child)
		queue->rings[place] = queue->rings[child];
	queue->rings[place] = ring;
}

/* The ring on top is read until another has something earlier. */
static int read_top(struct queue *queue, const struct ring_reader *reader)
{
	struct ring *ring = queue->rings[0];
	bool was_due = is_due(ring);
	int err = ring_read(ring, reader, was_due ? ring->due : ring->head,
			    queue->nr > 1 ? queue->rings[earlier_child(queue, 0)]->stamp :
					    UINT64_MAX);

	if (was_due && !is_due(ring)) {
		queue->nr_due--;
		ring->stamp = 0;
	}
	if (ring->tail == ring->head)
		queue->rings[0] = queue->rings[--queue->nr];
	sift_down(queue, 0);
	return err;
}

/* A stamp that is not yet known is 0, which brings the ring to the top to have it found. */
int order_read(struct ring *first, const struct ring_reader *reader)
{
	struct queue queue = { 0 };
	size_t nr_rings = 0;
	int err = 0;

	for (struct ring *ring = first; ring; ring = ring->next)
		nr_rings++;
	queue.rings = calloc(nr_rings + 1, sizeof(struct ring *));
	if (!queue.rings)
		return fail_no_memory();
	for (struct ring *ring = first; ring; ring = ring->next) {
		ring_look(ring);
		ring->stamp = 0;
		if (ring->tail == ring->head)
			continue;
		queue.rings[queue.nr++] = ring;
		queue.nr_due += is_due(ring);
	}
	while (!err && queue.nr && queue.nr_due)
		err = read_top(&queue, reader);
	for (struct ring *ring = first; ring; ring = ring->next)
		ring_give_room(ring);
	free(queue.rings);
	return err;
}
