/* SPDX-License-Identifier: MIT */
/* One thread's records, with the counts that go into them. */
#ifndef PMUI_REGION_LOG_H
#define PMUI_REGION_LOG_H

#include "base/now.h"
#include "region/setup.h"
#include "ring/ring.h"

struct pmui_log {
	struct pmui_ring ring;
	const struct pmui_setup *setup;
	uint64_t generation;	     /* of the process that opened it; 0 while it is closed */
	struct pmu_session *session; /* NULL if nothing is counted */
	struct pmu_count *counts;
	size_t nr_counts;
	uint32_t nr_names;
};

/* If the events cannot be counted, the log opens without them and tells the collector why. */
int pmui_log_open(struct pmui_log *log, const struct pmui_setup *setup, size_t ring_size);

/* A child may close the log that it inherited. */
void pmui_log_close(struct pmui_log *log);

/* Whether it is open, and not the parent's. */
static inline bool pmui_log_is_ours(const struct pmui_log *log)
{
	return log->generation &&
	       log->generation ==
		       __atomic_load_n(&log->setup->process->generation, __ATOMIC_RELAXED);
}

/* @out has room for @log->nr_counts. */
void pmui_log_read_counts(struct pmui_log *log, struct pmui_ring_count *out);

/* These fail with -EPIPE once the collector has died. */
int pmui_log_define_name(struct pmui_log *log, const char *text, uint32_t *id);
int pmui_log_problem(struct pmui_log *log, enum pmui_problem_kind kind, const char *text);
int pmui_log_point(struct pmui_log *log, enum pmui_record_kind kind, uint32_t id, int64_t value);
int pmui_log_use(struct pmui_log *log, uint32_t id, bool is_write);

/* With no @name, the range's names end. */
int pmui_log_area(struct pmui_log *log, const char *name, uintptr_t start, size_t size);

#endif
