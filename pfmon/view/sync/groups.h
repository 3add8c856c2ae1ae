/* SPDX-License-Identifier: MIT */
/* Sums of waits, by whatever they have in common. */
#ifndef PFMON_VIEW_SYNC_GROUPS_H
#define PFMON_VIEW_SYNC_GROUPS_H

#include "view/sync/wait.h"

/* What a group's waits share; the rest is 0.  It has no padding, so it compares as bytes. */
struct group_key {
	const struct thread *thread;
	const struct part *part;
	const char *kind;
	const struct site *site;
	const struct function *waker_function;
	const char *waker_region;
	uint64_t number; /* an address, or whatever else tells groups apart */
	pid_t pid;
	pid_t waker_tid;
};

struct group {
	struct group_key key;
	uint64_t nr_waits;
	uint64_t nr_unfinished;
	uint64_t wait_ns;
	uint64_t max_ns;
	uint64_t kind_ns[NR_WAIT_KINDS];
	struct wait longest;
	const struct cause *cause; /* that with the most time; NULL if no waker is known */
};

/* The waits of a group that one thread ended from one function and region. */
struct cause {
	struct group_key key;	    /* its number is the group's address */
	const struct thread *waker; /* or NULL */
	uint64_t wait_ns;
};

struct groups {
	GPtrArray *all; /* in the order of their first use */
	GHashTable *by_key;
	GHashTable *causes;
};

void groups_init(struct groups *groups);
void groups_clear(struct groups *groups);

/* Makes it if it is new. */
struct group *groups_get(struct groups *groups, const struct group_key *key);

/* @ns is how much of @wait counts. */
void groups_add(struct groups *groups, const struct group_key *key, const struct wait *wait,
		uint64_t ns);

/* That of all the waits with @wait's waker, function and region. */
struct group_key group_key_of_waker(const struct wait *wait);

#endif /* PFMON_VIEW_SYNC_GROUPS_H */
