/* SPDX-License-Identifier: MIT */
/* One ring.  Nothing in it is trusted: a program may scribble on its own memory. */
#ifndef PFMON_COLLECT_RING_H
#define PFMON_COLLECT_RING_H

#include "collect/rings.h"

struct ring {
	struct pmui_ring_header *header;
	size_t size;
	uint64_t tail;
	uint64_t given; /* the tail that the header should hold */
	uint64_t head;	/* at the last ring_look() */
	uint64_t due;	/* this drain is to read so far */
	uint64_t stamp; /* of the record at @tail, in a merge */
	bool is_finished;
	pid_t owner; /* the process, as pfmon sees it */
	pid_t pid;   /* these two are as the header had them at first */
	pid_t tid;
	bool is_damaged;
	void *stream;
	struct ring *next;
};

/* Reports nothing.  -EBADMSG if @fd is no ring. */
int ring_map(struct ring *ring, int fd);
void ring_unmap(struct ring *ring);

/* Once this is so, one more ring_look() gets all that there will ever be. */
bool ring_is_finished(const struct ring *ring, bool check_owner);

/* Learns how much has been written. */
void ring_look(struct ring *ring);

/* Reads up to @end, or else to the first record with a stamp above @latest, which it notes. */
int ring_read(struct ring *ring, const struct ring_reader *reader, uint64_t end, uint64_t latest);

/* Lets the thread reuse what has been read, and checks the header for damage. */
void ring_give_room(struct ring *ring);

/* After the last drain: reads the call that the thread never returned from, if there is one. */
int ring_read_last_call(struct ring *ring, const struct ring_reader *reader);

#endif /* PFMON_COLLECT_RING_H */
