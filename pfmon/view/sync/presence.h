/* SPDX-License-Identifier: MIT */
/* When each thread was there, and for how much of that it had no CPU. */
#ifndef PFMON_VIEW_SYNC_PRESENCE_H
#define PFMON_VIEW_SYNC_PRESENCE_H

#include "model/recording.h"

/* The sums keep to the filter's times. */
struct presence {
	bool is_known;		      /* it has records */
	const struct track *switches; /* NULL if the kernel told nothing of it */
	uint64_t begin_ns;
	uint64_t end_ns;
	uint64_t off_cpu_ns;
	uint64_t preempted_ns;
};

struct presences {
	const struct filter *filter;
	GArray *by_thread;
	bool has_switches;
};

void presences_init(struct presences *presences, const struct filter *filter);
void presences_clear(struct presences *presences);
void presences_hear(struct presences *presences, const struct track *track,
		    const struct pmu_record *record);

/* It moves at the next call. */
struct presence *presence_of(struct presences *presences, const struct thread *thread);

/* How long it lived; or, without the kernel's word, how long its file's run took. */
uint64_t presence_total_ns(struct presences *presences, const struct thread *thread);

#endif /* PFMON_VIEW_SYNC_PRESENCE_H */
