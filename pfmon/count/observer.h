/* SPDX-License-Identifier: MIT */
/* Someone who gathers more from a run than its counts. */
#ifndef PFMON_COUNT_OBSERVER_H
#define PFMON_COUNT_OBSERVER_H

#include "count/result.h"

#define OBSERVER_MAX_FDS 6

/* A failure has been reported, and ends the run.  With all zeroes, nobody observes. */
struct observer {
	/* Called when one of @fds is readable, and at least every @period_ns. */
	int (*attend)(void *data);
	/* The run is over, and @result holds its counts. */
	int (*conclude)(void *data, struct result *result);
	void *data;
	uint64_t period_ns;
	int fds[OBSERVER_MAX_FDS];
	size_t nr_fds;
};

#endif /* PFMON_COUNT_OBSERVER_H */
