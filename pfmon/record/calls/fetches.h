/* SPDX-License-Identifier: MIT */
/* The collector's side of protocol/fetch.h: makes a list, and takes its results apart. */
#ifndef PFMON_RECORD_CALLS_FETCHES_H
#define PFMON_RECORD_CALLS_FETCHES_H

#include <stdbool.h>
#include <stddef.h>

#include "protocol/fetch.h"

/* All zeroes is an empty one. */
struct fetch_list {
	struct fetch *fetches;
	size_t nr;
	size_t room; /* that its results may need */
};

void fetch_list_clear(struct fetch_list *list);

/* Returns its index, which an equal fetch may have already, or -E2BIG. */
int fetch_list_add(struct fetch_list *list, struct fetch fetch);

/* Likewise, for what the first word of fetch @pointer points to.  That may be an error. */
int fetch_list_add_memory(struct fetch_list *list, int pointer, int64_t offset, size_t size);
int fetch_list_add_string(struct fetch_list *list, int pointer, int64_t offset, size_t size);

/* The results of one run of a list.  They point into the ring. */
struct fetched {
	size_t nr;
	struct {
		const uint8_t *bytes; /* NULL if it failed */
		size_t size;
	} results[FETCH_MAX_COUNT];
};

/* The program may have written anything, so it trusts nothing.  Padding may follow. */
void fetched_parse(struct fetched *fetched, const void *bytes, size_t size);

/* NULL if it failed, or if @index is an error. */
const void *fetched_bytes(const struct fetched *fetched, int index, size_t *size);

/* Its first word, filled up with zeroes. */
bool fetched_word(const struct fetched *fetched, int index, uint64_t *word);

#endif /* PFMON_RECORD_CALLS_FETCHES_H */
