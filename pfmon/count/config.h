/* SPDX-License-Identifier: MIT */
/* What to count, whichever front end asked for it.  Zero is every field's default. */
#ifndef PFMON_COUNT_CONFIG_H
#define PFMON_COUNT_CONFIG_H

#include <stdbool.h>
#include <stdint.h>

#include <pmu/pmu.h>

#include "follow/config.h"

/* What one row of a system-wide count stands for. */
enum cpu_unit {
	UNIT_CPU,
	UNIT_CORE,
	UNIT_SOCKET,
};

/* A running process or thread to count. */
struct attachment {
	pid_t id;
	bool is_process;
};

struct count_config {
	/* What */
	char *events;		    /* all lists pooled; NULL if there is none */
	char *event_sets;	    /* the same, with each list a set of its own */
	char *metrics;		    /* groups, comma-separated; NULL if there is none */
	const char *default_events; /* NULL for pfmon's own */
	uint32_t levels;	    /* PMU_LEVEL_*, for events that name none */
	bool all_levels;     /* if there are none, count at both as far as that is permitted */
	const char *regions; /* what the command's regions count: "thread", "process"; or NULL */
	const struct pmu_sampling *sampling; /* NULL only to count */

	/* Where */
	bool system_wide;
	bool aggregate;			/* sum over CPUs or tasks; cgroups stay apart */
	bool no_follow;			/* count the first thread only */
	const char *cpus;		/* NULL for those that pfmon may run on */
	char **cgroups;			/* with system_wide; they end with NULL */
	struct attachment *attachments; /* with any, a command only sets the duration */
	size_t nr_attachments;
	struct follow_config follow;
	enum cpu_unit cpu_unit;

	/* The command */
	bool pin_command; /* to the CPUs of a system-wide count */
	bool silence_command;
	char *const *command; /* its arguments; NULL if there is none */
	const char *program;  /* the file to execute; NULL if the first argument names it */
	unsigned int nr_repeats;
	unsigned int nr_warm_ups;

	/* When */
	uint64_t delay_ns; /* before counting starts; the time-out begins after it */
	uint64_t timeout_ns;
	uint64_t interval_ns;
	const char *control; /* "fifo:CTL[,ACK]" or "fd:CTL[,ACK]" */
	bool dont_start;     /* leave that to the control channel */

	/* How */
	bool multi_pass; /* one run for each set, instead of turns */
	bool strict;	 /* refuse whatever is not exact */
	enum pmu_backend backend;
	const char *model;    /* a CPU to plan for instead of this one */
	uint64_t unavailable; /* counters to do without */
	uint64_t switch_ns;   /* a set's turn; if it is given, lists are not pooled */
};

/* Adds @events, a comma-separated list, to the pool. */
int count_config_add_events(struct count_config *config, const char *events);

int count_config_add_metrics(struct count_config *config, const char *groups);

int count_config_add_cgroup(struct count_config *config, const char *path);

/* One that is there already is not added again. */
int count_config_attach(struct count_config *config, struct attachment attachment);

/* Works out what the options mean together, in whichever order they came. */
void count_config_settle(struct count_config *config);

/* Whether it is the command that is counted. */
static inline bool count_config_counts_command(const struct count_config *config)
{
	return !config->system_wide && !config->nr_attachments;
}

static inline bool count_config_has_default_events(const struct count_config *config)
{
	return !config->events && !config->metrics;
}

void count_config_free(struct count_config *config);

#endif /* PFMON_COUNT_CONFIG_H */
