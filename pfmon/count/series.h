/* SPDX-License-Identifier: MIT */
/* Runs of one command that all start alike.  A measurement is one run for each pass. */
#ifndef PFMON_COUNT_SERIES_H
#define PFMON_COUNT_SERIES_H

#include "count/count.h"
#include "count/regions.h"
#include "launch/input.h"

struct series {
	const struct count_config *config;
	struct inheritance inherited;
	struct interval_reader reader; /* the caller sets it, if there are intervals */
	struct input input;
	struct count *count;	/* the next run if it is ready, as the first is from the start */
	struct regions regions; /* of that run */
	unsigned int nr_passes;
	bool is_over; /* a run failed, or the user has had enough */
};

/* Prepares the first run, as count_open() does. */
int series_open(struct series *series, const struct count_config *config);

/*
 * Makes the measurement, with its warm-ups and repeats.  Returns 0, or pfmon's exit
 * status if it could not make a run.  In either case @result, which starts zeroed,
 * holds the runs that were made.
 */
int series_measure(struct series *series, struct result *result);

void series_close(struct series *series);

#endif /* PFMON_COUNT_SERIES_H */
