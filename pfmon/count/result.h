/* SPDX-License-Identifier: MIT */
/* The outcome of a measurement, worked out in full, so that a format has only to print it. */
#ifndef PFMON_COUNT_RESULT_H
#define PFMON_COUNT_RESULT_H

#include <stdbool.h>
#include <stdint.h>

#include <pmu/pmu.h>

#include "base/identity.h"
#include "count/place.h"
#include "count/plan.h"

/* A number in its event's unit.  A double cannot hold every count, so whole ones stay apart. */
struct quantity {
	enum {
		QUANTITY_NONE,
		QUANTITY_WHOLE,
		QUANTITY_REAL
	} kind;
	uint64_t whole;
	double real;
};

/* The part of a count that was made on one core type. */
struct result_share {
	char *core_type;
	struct quantity value;
};

/* The values of a measurement that was repeated.  The row or metric then holds their mean. */
struct runs {
	struct quantity *values;
	size_t nr;
	double spread; /* the standard error of the mean, as a fraction of the mean */
};

struct result_row {
	char *event;
	char *unit;	    /* NULL for a plain count */
	const char *levels; /* "u", "k" or "uk" */
	struct quantity value;
	struct pmu_count count;
	char *detail;	 /* NULL if it is exact */
	double coverage; /* the fraction of the time that it was counted */
	struct place where;
	struct runs runs;
	struct result_share *shares;
	size_t nr_shares;
};

struct result_metric {
	char *name;
	char *group;
	char *unit; /* NULL for a plain number */
	struct quantity value;
	enum pmu_status status;
	enum pmu_reason reason;
	char *detail; /* NULL if it is exact */
	struct place where;
	struct runs runs;
};

/* One of the program's names: a region, a mark, or both. */
struct result_region {
	char *name;
	struct place where;
	uint64_t calls;
	uint64_t nr_threads;
	uint64_t total_ns;
	uint64_t self_ns;
	uint64_t unfinished; /* calls that never ended, and are in no other figure */
	uint64_t stray_ends;
	uint64_t overlaps; /* ends with another region still open inside */
	uint64_t marks;
	int64_t last_mark;
	struct result_row *totals; /* by event: inclusive */
	struct result_row *selves; /* likewise: exclusive */
	size_t nr_rows;
};

static inline bool result_is_region(const struct result_region *name)
{
	return name->calls || name->unfinished || name->stray_ends;
}

/* It owns all that it points to, and so outlives the sessions that it came from. */
struct result {
	const struct count_config *config; /* what was asked for; not its own */
	enum pmu_backend backend;
	int exit_status;
	int signal; /* the one that killed the command, or 0 */
	uint64_t elapsed_ns;
	uint64_t user_ns; /* the command's, as time(1) gives it */
	uint64_t system_ns;
	struct runs elapsed_runs;
	bool is_interval;	      /* it covers only the last elapsed_ns */
	bool is_ongoing;	      /* more intervals follow, so there is no exit status yet */
	unsigned int interval_number; /* from 0 */
	uint64_t time_ns;	      /* of an interval's end, since the measurement began */
	unsigned int nr_passes;	      /* those that were run */
	struct result_row *rows;
	size_t nr_rows;
	struct result_metric *metrics;
	size_t nr_metrics;
	struct result_region *regions; /* NULL unless they were asked for */
	size_t nr_regions;
	struct plan *plans; /* likewise */
	char *note;	    /* what else the reader should know, one thing a line; or NULL */

	/* Filled by result_describe_host(). */
	struct identity identity;
	char *cpu_model;
};

/* Reading /proc/cpuinfo takes time, so this is only for the formats that show it. */
int result_describe_host(struct result *result);

int result_add_note(struct result *result, const char *note);
int result_add_notef(struct result *result, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Takes from @pass the rows and metrics that earlier passes did not count. */
int result_merge_pass(struct result *result, struct result *pass);

/* Whether the two have the same rows and metrics, whatever the ids of their tasks. */
bool results_have_same_shape(const struct result *a, const struct result *b);

void result_free(struct result *result);

#endif /* PFMON_COUNT_RESULT_H */
