/* SPDX-License-Identifier: MIT */
/* What all the rows and back ends of a sampling session share: its settings and its rings. */
#ifndef PMUI_BACKEND_SAMPLER_H
#define PMUI_BACKEND_SAMPLER_H

#include "backend/feed.h"

#define PMUI_MAX_REGISTERS 33
#define PMUI_MAX_PERIOD	   ((1ULL << 62) - 1)

/* A ring is at least so many times the stack that a sample copies. */
#define PMUI_STACKS_PER_RING 8

struct pmui_sampler {
	struct pmu_sampling wanted;   /* with its defaults filled in */
	struct pmu_sampling settings; /* those in effect */
	bool is_best_effort;
	char notice[2048];

	struct pmui_feed **feeds; /* during a drain, a heap by time */
	size_t nr_feeds;
	int poll_fd;   /* -1 until it is asked for */
	void *tallies; /* see tally.h */

	/* Room for the entry that is being visited. */
	uint64_t registers[PMUI_MAX_REGISTERS];
	uint64_t record[PMUI_MAX_RECORD / sizeof(uint64_t)];
	uint64_t addresses[PMUI_MAX_RECORD / sizeof(uint64_t)];
	size_t nr_events;
	uint64_t counts[];
};

/* NULL if there is no memory. */
struct pmui_sampler *pmui_sampler_create(const struct pmu_sampling *wanted, size_t nr_events);

/* Closes its rings, and forgets what it has conceded but their size.  free() can follow. */
void pmui_sampler_reset(struct pmui_sampler *sampler);

/* The smallest ring that holds a few of @sampling's samples. */
size_t pmui_sampler_min_ring_size(const struct pmu_sampling *sampling);

/* Halves the rings that are yet to be made.  False if they are as small as can be. */
bool pmui_sampler_shrink(struct pmui_sampler *sampler);

/* Says so in the notice, if the rings have shrunk. */
void pmui_sampler_note_shrinking(struct pmui_sampler *sampler);

/* Adds a line to the notice, unless it is there. */
void pmui_sampler_note(struct pmui_sampler *sampler, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* The back end cannot do as asked: a notice with PMU_SESSION_BEST_EFFORT, or else a failure. */
int pmui_sampler_lacks(struct pmui_sampler *sampler, const char *why);

/* How many bytes in a ring of @size wake the reader. */
static inline uint32_t pmui_sampler_watermark(const struct pmui_sampler *sampler, size_t size)
{
	return sampler->settings.flags & PMU_SAMPLING_PROMPT ? 1 : size / 4;
}

/* Takes a mapped @feed, and releases it on failure. */
int pmui_sampler_add(struct pmui_sampler *sampler, struct pmui_feed *feed);

/* Releases the rings that are spent. */
void pmui_sampler_reap(struct pmui_sampler *sampler);

int pmui_sampler_poll_fd(struct pmui_sampler *sampler);

/* Has @fd send the sampler's signal, if any, to thread @tid, or with 0 to the caller. */
int pmui_sampler_aim_signal(const struct pmui_sampler *sampler, int fd, pid_t tid);

/* merge.c: as pmu_session_drain(). */
int pmui_sampler_drain(struct pmui_sampler *sampler, const struct pmui_visitor *visitor, bool all);

#endif
