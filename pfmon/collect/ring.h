/* SPDX-License-Identifier: MIT */
/* One ring.  Nothing in it is trusted: a program may scribble on its own memory. */
#ifndef PFMON_COLLECT_RING_H
#define PFMON_COLLECT_RING_H

#include "collect/rings.h"

struct ring {
	struct pmui_ring_header *header;
	size_t size;
	uint64_t tail;
	pid_t owner; /* the process, as pfmon sees it */
	bool is_damaged;
	void *stream;
	struct ring *next;
};

/* Reports nothing.  -EBADMSG if @fd is no ring. */
int ring_map(struct ring *ring, int fd);
void ring_unmap(struct ring *ring);

/* Once this is so, one more ring_drain() gets all that there will ever be. */
bool ring_is_finished(const struct ring *ring, bool check_owner);

int ring_drain(struct ring *ring, const struct ring_reader *reader);

/* After the last drain: reads the call that the thread never returned from, if there is one. */
int ring_read_last_call(struct ring *ring, const struct ring_reader *reader);

#endif /* PFMON_COLLECT_RING_H */
