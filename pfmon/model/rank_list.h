/* SPDX-License-Identifier: MIT */
/* Ranks for a note, such as "ranks 0-3, 7: ...". */
#ifndef PFMON_MODEL_RANK_LIST_H
#define PFMON_MODEL_RANK_LIST_H

#include "model/notes.h"

#define MAX_LISTED_RANGES 32

/* Starts as all zeroes.  Ranks come in ascending order, and may be repeated. */
struct rank_list {
	struct {
		int first, last;
	} ranges[MAX_LISTED_RANGES];
	guint nr_ranges;
	guint nr_further;
};

/* Does nothing if @last is below @first. */
void rank_list_add_range(struct rank_list *list, int first, int last);

static inline void rank_list_add(struct rank_list *list, int rank)
{
	rank_list_add_range(list, rank, rank);
}

/* Does nothing if the list is empty. */
void rank_list_note(const struct rank_list *list, struct notes *notes, const char *what);

#endif /* PFMON_MODEL_RANK_LIST_H */
