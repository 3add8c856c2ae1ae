/* SPDX-License-Identifier: MIT */
/* The writing end of one thread's ring.  It never allocates, and never drops a record. */
#ifndef PMUI_RING_RING_H
#define PMUI_RING_RING_H

#include <stdbool.h>

#include "ring/link.h"

struct pmui_ring {
	uint64_t head;
	uint64_t limit; /* up to here, writing needs no look at the collector */
	char *data;
	size_t size;
	struct pmui_ring_header *header;
	const struct pmui_link *link;
};

/* @size is a power of two, at least PMUI_RING_DATA_OFFSET and four times the largest record. */
int pmui_ring_open(struct pmui_ring *ring, const struct pmui_link *link, size_t size);
void pmui_ring_close(struct pmui_ring *ring);

/* Waits for the collector if it must.  False if that has died. */
bool pmui_ring_make_room(struct pmui_ring *ring, size_t size);

/* A record of @size bytes, a multiple of 8, to fill in and commit.  NULL if the collector died. */
static inline void *pmui_ring_reserve(struct pmui_ring *ring, enum pmui_record_kind kind,
				      uint32_t id, size_t size)
{
	struct pmui_record *record = (void *)(ring->data + (ring->head & (ring->size - 1)));

	if (__builtin_expect(ring->head + size > ring->limit, 0) &&
	    !pmui_ring_make_room(ring, size))
		return NULL;
	*record = (struct pmui_record){ kind, size / 8, id };
	return record;
}

static inline void pmui_ring_commit(struct pmui_ring *ring, const struct pmui_record *record)
{
	ring->head += record->nr_words * 8;
	__atomic_store_n(&ring->header->head, ring->head, __ATOMIC_RELEASE);
}

/* Safe in a signal handler that has interrupted the writer. */
static inline void pmui_ring_count_drop(struct pmui_ring *ring)
{
	__atomic_fetch_add(&ring->header->dropped, 1, __ATOMIC_RELAXED);
}

#endif
