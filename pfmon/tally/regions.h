/* SPDX-License-Identifier: MIT */
/* Adds up the threads' regions and marks by name, inclusive and exclusive. */
#ifndef PFMON_TALLY_REGIONS_H
#define PFMON_TALLY_REGIONS_H

#include <stdbool.h>

#include "tally/tally.h"

/* A name, which may be that of a region, of a mark, or of both. */
struct region {
	char *name;
	pid_t pid; /* these two are -1 unless the table is by thread */
	pid_t tid;
	uint64_t first_ns;
	uint64_t calls; /* those that ended.  Only they are in the tallies */
	uint64_t nr_threads;
	uint64_t unfinished; /* calls that never ended */
	uint64_t stray_ends; /* ends with no begin */
	uint64_t overlaps;   /* ends with another region still open inside */
	uint64_t marks;
	uint64_t last_mark_ns;
	int64_t last_mark;
	/* Time in nanoseconds, and then the events.  A recursive call is in @total once. */
	struct tally *total;
	struct tally *self;
	size_t nr_tallies;
	bool is_patchy;		 /* some of its threads had fewer tallies, or lost calls */
	struct frame *innermost; /* of its open calls, while it is one thread's */
};

/* Starts as all zeroes, but for @by_thread. */
struct region_table {
	bool by_thread;
	bool has_lost_calls;
	struct region **regions;
	size_t nr;
	void *index;
};

/* Some calls are missing, which may be of any region.  So no count is exact, now or later. */
void region_table_note_loss(struct region_table *table);

/* Puts the regions in the order of their first use. */
void region_table_sort(struct region_table *table);
void region_table_free(struct region_table *table);

/* The count of an event, from 0, in @tallies of @region. */
struct pmu_count region_count(const struct region *region, const struct tally *tallies,
			      size_t event);

struct region_thread;

/* Each of the thread's readings holds the time, as its first raw value, and @nr_events more. */
int region_thread_open(struct region_thread **thread, pid_t pid, pid_t tid, size_t nr_events);

/* Adds the thread to @table, and frees it. */
int region_thread_close(struct region_thread *thread, struct region_table *table);

/* Names the next id, counting from 0.  The others fail with -EBADMSG, unreported, for a bad one. */
int region_thread_add_name(struct region_thread *thread, const char *name);

int region_thread_begin(struct region_thread *thread, uint32_t id, const struct tally *reading);
int region_thread_end(struct region_thread *thread, uint32_t id, const struct tally *reading);
int region_thread_mark(struct region_thread *thread, uint32_t id, uint64_t time_ns, int64_t value);

#endif /* PFMON_TALLY_REGIONS_H */
