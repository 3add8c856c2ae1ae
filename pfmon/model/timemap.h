/* SPDX-License-Identifier: MIT */
/* From the time since a part began, by its own clock, to the time since the recording began. */
#ifndef PFMON_MODEL_TIMEMAP_H
#define PFMON_MODEL_TIMEMAP_H

#include <stdbool.h>
#include <stdint.h>

#include <glib.h>

/* A PMU_RECORD_CLOCK. */
struct comparison {
	uint64_t elapsed_ns;
	uint64_t offset_ns; /* modulo 2^64 */
	uint64_t error_ns;
};

/* Starts as all zeroes.  It never reverses the order of two times. */
struct timemap {
	uint64_t base_ns; /* where the part begins */
	guint nr_comparisons;
	struct comparison first, last;
	double drift; /* between those two; outside them the nearer offset holds */
	GArray *shifts;
};

static inline uint64_t time_add(uint64_t time_ns, uint64_t more_ns)
{
	return time_ns + MIN(more_ns, UINT64_MAX - time_ns);
}

void timemap_clear(struct timemap *map);

/* False if no clock drifts so, and then @comparison is ignored. */
bool timemap_compare(struct timemap *map, const struct comparison *comparison);

/* Corrects for offset and drift. */
uint64_t timemap_align(const struct timemap *map, uint64_t elapsed_ns);

/* Moves an aligned time, and those soon after it, forward.  Calls come in the order of @at_ns. */
void timemap_shift(struct timemap *map, uint64_t at_ns, uint64_t by_ns);

/* How far an aligned time has been moved. */
uint64_t timemap_shift_at(const struct timemap *map, uint64_t aligned_ns);

/* Aligns and shifts. */
uint64_t timemap_apply(const struct timemap *map, uint64_t elapsed_ns);

#endif /* PFMON_MODEL_TIMEMAP_H */
