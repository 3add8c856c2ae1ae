/* SPDX-License-Identifier: MIT */
/* What the tests of sampling share. */
#ifndef TESTS_API_SAMPLES_H
#define TESTS_API_SAMPLES_H

#include <pmu/sample.h>

#include "api/fixture.h"

#define MAX_SAMPLED 4

/* The sums of all that a session's drains have given. */
struct harvest {
	size_t nr_events;
	uint64_t kinds[PMU_ENTRY_MAPPING + 1];
	uint64_t samples[MAX_SAMPLED]; /* by event */
	uint64_t counts[MAX_SAMPLED];
	uint64_t nr_with_counts;
	uint64_t nr_in_kernel;
	uint64_t nr_of_others; /* samples of threads other than the one that drains */
	uint64_t cpus;	       /* a mask of those with samples */
	uint64_t shortest_period, longest_period;
	uint64_t latest_ns;
	uint64_t nr_out_of_order;
	struct pmu_loss loss;
};

/* As open_with() and try_with(), with @period for the first event.  @sampling needs no size. */
struct pmu_session *open_sampling(const char *events, uint64_t period, struct pmu_sampling sampling,
				  struct pmu_options options);
int try_sampling(const char *events, uint64_t period, struct pmu_sampling sampling,
		 struct pmu_options options);

/* A visitor whose data is a struct harvest. */
int reap(const struct pmu_entry *entry, void *data);

/* Stops the session and drains all of it, which must come in order of time. */
struct harvest stop_and_reap(struct pmu_session *session);

#endif
