/* SPDX-License-Identifier: MIT */
/* A sampling context's rings, for tests. */
#ifndef TESTS_MODULE_RINGS_H
#define TESTS_MODULE_RINGS_H

#include "context.h"

#define RING_SIZE (256 * 1024)

struct rings {
	int context;
	struct perfmon_sampling request;
	char *area;

	/* Of all that has been drained. */
	uint64_t samples;
	uint64_t counts; /* of the first register */
	uint64_t lost, throttles, missed;
};

typedef void (*sample_fn)(const struct perfmon_sample *sample, void *arg);

/* Fills in the sizes that @request leaves at 0. */
int try_sample(int context, struct perfmon_sampling *request, struct perfmon_period period);
/* Makes @context sample, and maps its rings. */
struct rings open_rings(int context, struct perfmon_sampling request, struct perfmon_period period);
struct perfmon_ring *ring_header(const struct rings *rings, unsigned int index);
/* @visit may be NULL. */
void drain(struct rings *rings, sample_fn visit, void *arg);
void close_rings(struct rings *rings);

static inline const __u64 *sample_addresses(const struct perfmon_sample *sample)
{
	return sample->data + sample->nr_counts;
}

#endif
