/* SPDX-License-Identifier: MIT */
/* What the parts of pfmon stat share. */
#ifndef PFMON_CMD_STAT_STAT_H
#define PFMON_CMD_STAT_STAT_H

#include <stddef.h>
#include <time.h>

#include "cmd/request.h"
#include "format/perf/perf.h"

/* -G, which gives the nth event the nth name. */
struct stat_cgroups {
	char **names; /* "" for an event that is limited to none */
	size_t nr;
	size_t nr_sharing; /* a first -G with one name also takes all the events before it */
};

/* A request, and what only perf's options can ask for. */
struct stat_request {
	struct request request;
	enum perf_layout layout;
	struct stat_cgroups cgroups;
	bool for_each_cgroup;
	bool json;
	bool no_big_numbers;
	unsigned int detail; /* how many -d */
	unsigned int nr_intervals;
	time_t start_time;
	bool has_failed; /* to print */

	/* These are on the heap. */
	char *default_events;
	char *online_cpus;
	char *target; /* for the heading */
};

static inline struct stat_request *stat_of(const struct request *request)
{
	return (struct stat_request *)((char *)request - offsetof(struct stat_request, request));
}

/* Returns the index of the first word that is no option, or -errno. */
int stat_options_parse(struct stat_request *stat, int argc, char **argv);
void stat_options_print_help(FILE *out);
const char *stat_layout_option(enum perf_layout layout);

/* Refuses options that contradict each other, and fills in what perf implies. */
int stat_settle(struct stat_request *stat);

/* Takes the value of one -G.  @events are those that came before it. */
int stat_cgroups_add(struct stat_cgroups *cgroups, const char *list, const char *events);

/* Has @config count in every cgroup that some event needs. */
int stat_cgroups_apply(const struct stat_cgroups *cgroups, struct count_config *config);

/* The name to show for a row of the @position-th event; NULL if the row is not wanted. */
const char *stat_cgroups_select(const struct stat_cgroups *cgroups, size_t position,
				const struct place *where);
void stat_cgroups_free(struct stat_cgroups *cgroups);

/* The rows of one place. */
struct stat_part {
	const struct result_row *rows;
	size_t nr_rows;
};

struct perf_count stat_count_of(const struct result_row *row, const struct count_config *config);

/* What perf shows beside @row unasked, such as instructions per cycle. */
struct perf_ratio stat_ratio_of(const struct result_row *row, struct stat_part part,
				uint64_t elapsed_ns);

/* The table points into @result and @stat.  After a failure too, it is to be freed. */
struct stat_table {
	struct perf_table table;
	char *events; /* the names of default events */
	char *note;
};

int stat_table_make(struct stat_table *table, const struct result *result,
		    const struct stat_request *stat);
void stat_table_free(struct stat_table *table);

#endif /* PFMON_CMD_STAT_STAT_H */
