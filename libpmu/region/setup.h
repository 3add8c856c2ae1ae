/* SPDX-License-Identifier: MIT */
/* What the environment asks of this program's regions. */
#ifndef PMUI_REGION_SETUP_H
#define PMUI_REGION_SETUP_H

#include <pthread.h>
#include <stdbool.h>

#include <pmu/pmu.h>

#include "ring/link.h"

/* The kernel zeroes this in a child, however that was forked. */
struct pmui_process {
	uint64_t generation;	     /* 0 until it is first asked for; more than any ancestor's */
	pthread_mutex_t lock;	     /* for opening @session */
	struct pmu_session *session; /* if regions count the whole process */
};

struct pmui_setup {
	struct pmui_link link;
	const char *events; /* NULL if only time is wanted */
	struct pmu_options options;
	bool counts_process;
	struct pmui_process *process;
};

/*
 * The first call reads the environment, and starts a collector if there is none.
 * Gives NULL if regions are off.
 */
int pmui_setup_get(const struct pmui_setup **setup);

uint64_t pmui_setup_generation(const struct pmui_setup *setup);

/* For good, and for every thread. */
static inline void pmui_regions_turn_off(void)
{
	__atomic_store_n(&pmu_regions_wanted, 0, __ATOMIC_RELAXED);
}

#endif
