/* SPDX-License-Identifier: MIT */
/* The intermediate buffer: accesses that have been drained, and wait to be sorted. */
#ifndef PFMON_RECORD_MEM_BACKLOG_H
#define PFMON_RECORD_MEM_BACKLOG_H

#include <pthread.h>

#include "record/mem/probe.h"

/* Any thread may add to it.  It takes memory only for what waits. */
struct backlog {
	pthread_mutex_t lock; /* ThreadSanitizer cannot see a GMutex */
	GArray *accesses;
	size_t limit;
	uint64_t nr_lost;
};

void backlog_init(struct backlog *backlog, size_t limit);
void backlog_release(struct backlog *backlog);

/* It never waits for room: what is past the limit is counted as lost. */
void backlog_add(struct backlog *backlog, const struct access *accesses, size_t nr);
void backlog_lose(struct backlog *backlog, uint64_t nr);

size_t backlog_length(struct backlog *backlog);
uint64_t backlog_losses(struct backlog *backlog);

/* Takes out all that it has, in the order in which it was added. */
GArray *backlog_take(struct backlog *backlog);

#endif /* PFMON_RECORD_MEM_BACKLOG_H */
