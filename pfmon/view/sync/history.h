/* SPDX-License-Identifier: MIT */
/* Which region a thread was in, and when. */
#ifndef PFMON_VIEW_SYNC_HISTORY_H
#define PFMON_VIEW_SYNC_HISTORY_H

#include "model/objects.h"

struct history {
	GPtrArray *open; /* names; the innermost is the last */
	GArray *changes; /* of the innermost */
};

void history_init(struct history *history);
void history_clear(struct history *history);

void history_begin(struct history *history, const char *region, uint64_t time_ns);
void history_end(struct history *history, const char *region, uint64_t time_ns);

/* The innermost region at @time_ns, or else the last that was left after @since_ns; or NULL. */
const char *history_region(const struct history *history, uint64_t since_ns, uint64_t time_ns);

/* If it has grown long, the time before which history_forget() would forget.  Or else 0. */
uint64_t history_horizon(const struct history *history);
void history_forget(struct history *history);

#endif /* PFMON_VIEW_SYNC_HISTORY_H */
