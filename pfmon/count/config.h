/* SPDX-License-Identifier: MIT */
/* What to count, whichever front end asked for it.  Zero is every field's default. */
#ifndef PFMON_COUNT_CONFIG_H
#define PFMON_COUNT_CONFIG_H

#include <stdbool.h>
#include <stdint.h>

#include <pmu/pmu.h>

struct count_config {
	char *const *command; /* its arguments; NULL if there is none */
	char *events;	      /* comma-separated; NULL for the default events */
	uint32_t levels;      /* PMU_LEVEL_*, for events that name none */
	enum pmu_backend backend;
	bool system_wide;
	const char *cpus; /* NULL for those that pfmon may run on */
	bool aggregate;	  /* one row an event, instead of one for each CPU */
	uint64_t timeout_ns;
};

/* Adds @events, a comma-separated list, to the pool. */
int count_config_add_events(struct count_config *config, const char *events);

void count_config_free(struct count_config *config);

#endif /* PFMON_COUNT_CONFIG_H */
