/* SPDX-License-Identifier: MIT */
/* Makes up the arguments of ioctls.  Most make sense, so that contexts get far; the rest do not. */
#ifndef TESTS_STRESS_REQUEST_H
#define TESTS_STRESS_REQUEST_H

#include <stdbool.h>
#include <stdlib.h>

#include "module/context.h"

#define NR_TARGETS  5
#define NR_COMMANDS 12 /* the last is none of the module's */

/* One for each thread. */
struct request {
	unsigned int seed;
	bool avoids_cycles;	      /* storm.h says why */
	const _Atomic pid_t *targets; /* NR_TARGETS threads to load contexts on */
	char *page;		      /* for the argument */
	char *entries;		      /* for its array */

	unsigned long command;
	void *arg;
};

static inline unsigned int below(struct request *request, unsigned int limit)
{
	return (unsigned int)rand_r(&request->seed) % limit;
}

static inline bool one_in(struct request *request, unsigned int odds)
{
	return !below(request, odds);
}

#define one_of(request, ...) \
	((const uint64_t[]){ __VA_ARGS__ })[below(request, sizeof((uint64_t[]){ __VA_ARGS__ }) / 8)]

/* Fill in the fields above request->page first. */
void request_init(struct request *request);
/* Sets request->command and request->arg, for the ioctl with that _IOC_NR(). */
void request_make(struct request *request, unsigned int number);

#endif
