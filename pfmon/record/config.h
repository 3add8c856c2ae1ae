/* SPDX-License-Identifier: MIT */
/* What to record, whichever front end asked for it.  Zero is every field's default. */
#ifndef PFMON_RECORD_CONFIG_H
#define PFMON_RECORD_CONFIG_H

#include "count/config.h"

struct pmu_period;

enum source_id {
	SOURCE_SAMPLE,
	SOURCE_MPI,
	SOURCE_CALLS,
	SOURCE_HEAP,
	SOURCE_AREAS,
	SOURCE_MEM,
	SOURCE_SYNC, /* after the tracer's sources, so that its hooks are called first */
	SOURCE_SWITCHES,
	SOURCE_CENSUS,
	SOURCE_REGIONS,
	NR_SOURCES
};

#define SOURCE_BIT(id) (1U << (id))
#define TRACER_SOURCES (SOURCE_BIT(SOURCE_CALLS) | SOURCE_BIT(SOURCE_HEAP) | SOURCE_BIT(SOURCE_MEM))

struct sample_config {
	/* Of the first events; the rest are companions.  With none, the first gets a usual one. */
	const struct pmu_period *periods;
	size_t nr_periods;
	size_t ring_size;     /* in bytes, for each CPU */
	uint64_t max_samples; /* later ones are left out, and the counting goes on */
	bool blocks;	      /* a thread that finds its ring full waits for room */
};

/* The lists end with NULL, and may be NULL. */
struct calls_config {
	const char *const *groups;
	const char *const *patterns;
	const char *group_file;
	const char *const *filters; /* each is CLASS:EXPR */
	unsigned int max_depth;
	bool arguments;
	bool results;
	bool no_instances;
};

struct mem_config {
	const char *probe; /* its name; or NULL for the best that works */
	bool is_live;	   /* somebody reads the recording as it is written */
};

struct record_config {
	/* The events, the target and the times.  It makes one run, with no intervals. */
	const struct count_config *count;
	unsigned int sources; /* SOURCE_BIT()s; with none, samples.  Regions are always recorded */
	struct sample_config sample;
	struct calls_config calls;
	struct mem_config mem;
	bool stacks;
	uint64_t job;	       /* as PMU_HOST_JOB */
	const char *outfile;   /* as for output_open(); NULL for pfmon.data */
	bool is_named_in_full; /* @outfile is this rank's already */
	int fd;		       /* instead of @outfile; it stays the caller's */
};

#endif /* PFMON_RECORD_CONFIG_H */
