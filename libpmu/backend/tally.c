// SPDX-License-Identifier: MIT
#include <search.h>
#include <stdlib.h>

#include "backend/tally.h"

/* A thread's first is in the tree, and leads to the others. */
struct tally {
	pid_t tid;
	const void *group;
	struct tally *next;
	uint64_t values[];
};

static int compare(const void *a, const void *b)
{
	return ((const struct tally *)a)->tid - ((const struct tally *)b)->tid;
}

static struct tally *first_of(void **tallies, pid_t tid)
{
	struct tally **node = tfind(&(struct tally){ .tid = tid }, tallies, compare);

	return node ? *node : NULL;
}

uint64_t *pmui_tally_get(void **tallies, pid_t tid, const void *group, size_t nr)
{
	struct tally *last = NULL, *tally;

	for (tally = first_of(tallies, tid); tally; last = tally, tally = tally->next)
		if (tally->group == group)
			return tally->values;

	tally = calloc(1, sizeof(*tally) + nr * sizeof(*tally->values));
	if (!tally)
		return NULL;
	tally->tid = tid;
	tally->group = group;
	if (last) {
		last->next = tally;
	} else if (!tsearch(tally, tallies, compare)) {
		free(tally);
		return NULL;
	}
	return tally->values;
}

static void free_all(void *first)
{
	for (struct tally *tally = first, *next; tally; tally = next) {
		next = tally->next;
		free(tally);
	}
}

void pmui_tallies_forget(void **tallies, pid_t tid)
{
	struct tally *first = first_of(tallies, tid);

	if (first)
		tdelete(first, tallies, compare);
	free_all(first);
}

void pmui_tallies_release(void **tallies)
{
	tdestroy(*tallies, free_all);
	*tallies = NULL;
}
