/* SPDX-License-Identifier: MIT */
/* What to count, whichever front end asked for it.  Zero is every field's default. */
#ifndef PFMON_COUNT_CONFIG_H
#define PFMON_COUNT_CONFIG_H

#include <stdbool.h>
#include <stdint.h>

#include <pmu/pmu.h>

struct count_config {
	char *const *command; /* its arguments; NULL if there is none */
	char *events;	      /* all lists pooled; NULL if there is none */
	char *event_sets;     /* the same, with each list a set of its own */
	char *metrics;	      /* groups, comma-separated; NULL if there is none */
	uint32_t levels;      /* PMU_LEVEL_*, for events that name none */
	enum pmu_backend backend;
	bool system_wide;
	const char *cpus; /* NULL for those that pfmon may run on */
	bool aggregate;	  /* one row an event, instead of one for each CPU */
	uint64_t timeout_ns;
	const char *model;    /* a CPU to plan for instead of this one */
	uint64_t unavailable; /* counters to do without */
	uint64_t switch_ns;   /* a set's turn; if it is given, lists are not pooled */
	bool multi_pass;      /* one run for each set, instead of turns */
	bool strict;	      /* refuse whatever is not exact */
};

/* Adds @events, a comma-separated list, to the pool. */
int count_config_add_events(struct count_config *config, const char *events);

int count_config_add_metrics(struct count_config *config, const char *groups);

static inline bool count_config_has_default_events(const struct count_config *config)
{
	return !config->events && !config->metrics;
}

void count_config_free(struct count_config *config);

#endif /* PFMON_COUNT_CONFIG_H */
