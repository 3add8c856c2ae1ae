/* SPDX-License-Identifier: MIT */
/* A ring that the kernel writes, whichever back end's: a header page, and then records. */
#ifndef PMUI_BACKEND_FEED_H
#define PMUI_BACKEND_FEED_H

#include <stdbool.h>

#include <pmu/sample.h>

/* Records state their size in 16 bits. */
#define PMUI_MAX_RECORD 65536

#define PMUI_NEVER UINT64_MAX

/* The rings exceed the limit on locked memory, and smaller ones might not. */
#define PMUI_RINGS_TOO_LARGE (-EDQUOT)
#define pmui_fail_rings_too_large()   \
	pmui_fail(                    \
		PMUI_RINGS_TOO_LARGE, \
		"rings for samples do not fit in your limit on locked memory; raise it with 'ulimit -l'")

struct pmui_feed;

struct pmui_visitor {
	int (*visit)(const struct pmu_entry *entry, void *data);
	void *data;
};

struct pmui_feed_ops {
	/*
	 * Passes on the records before @feed->head that are no later than @until_ns,
	 * and sets @feed->next_ns.  Stops when the visitor does, with its result.
	 */
	int (*drain)(struct pmui_feed *feed, uint64_t until_ns, const struct pmui_visitor *visitor);
	/* All that is known to be lost so far, whether or not a record has said so. */
	struct pmu_loss (*count_losses)(const struct pmui_feed *feed);
	void (*release)(struct pmui_feed *feed);
};

/* A back end's own state opens with this. */
struct pmui_feed {
	const struct pmui_feed_ops *ops;
	struct pmui_sampler *sampler;
	int fd;		/* to poll; -1 if another's serves */
	int cpu;	/* -1 if it follows a thread */
	bool has_ended; /* nothing more will be written */

	const unsigned char *data;
	uint64_t size;
	const uint64_t *shared_head;
	uint64_t *shared_tail;
	uint64_t head;
	uint64_t tail;

	uint64_t next_ns; /* of the record at @tail, or PMUI_NEVER */
	struct pmu_loss told;
};

/* A descriptor, and its mapping of one or more rings. */
struct pmui_area {
	int fd;
	pid_t process; /* which alone has the mapping */
	void *address;
	size_t length;
};

int pmui_area_map(struct pmui_area *area, size_t length, off_t offset);
void pmui_area_release(struct pmui_area *area);

/* Tells of as much of @total as has not been told of. */
int pmui_feed_tell_losses(struct pmui_feed *feed, struct pmu_loss total, uint64_t time_ns,
			  const struct pmui_visitor *visitor);

/* Whether it has ended, and has nothing left to tell. */
bool pmui_feed_is_spent(const struct pmui_feed *feed);

/* Records are aligned, so no word wraps. */
static inline const void *pmui_feed_at(const struct pmui_feed *feed, uint64_t position)
{
	return feed->data + (position & (feed->size - 1));
}

static inline uint64_t pmui_feed_word(const struct pmui_feed *feed, uint64_t position)
{
	return *(const uint64_t *)pmui_feed_at(feed, position);
}

const void *pmui_feed_unwrap(const struct pmui_feed *feed, size_t size, void *room);

/* The record at the tail in one piece: in @room if it wraps. */
static inline const void *pmui_feed_record(const struct pmui_feed *feed, size_t size, void *room)
{
	if ((feed->tail & (feed->size - 1)) + size > feed->size)
		return pmui_feed_unwrap(feed, size, room);
	return pmui_feed_at(feed, feed->tail);
}

/* The kernel gets the room back at once, since a visitor may be slow. */
static inline void pmui_feed_consume(struct pmui_feed *feed, size_t size)
{
	feed->tail += size;
	__atomic_store_n(feed->shared_tail, feed->tail, __ATOMIC_RELEASE);
}

#endif
