/* SPDX-License-Identifier: MIT */
/* How fast each event was counted in each thread, as steps over time. */
#ifndef PFMON_EXPORT_HTML_COUNTERS_H
#define PFMON_EXPORT_HTML_COUNTERS_H

#include "export/html/packing.h"
#include "view/timeline.h"

struct counters *counters_new(const struct filter *filter, const struct view_options *options);
void counters_free(struct counters *counters);

/* Steps lie between the readings that regions carry, and between samples. */
void counters_hear(struct counters *counters, const struct track *track,
		   const struct pmu_record *record);

/* A call has counts and no readings, so it is a step unless another was inside it. */
void counters_add_call(struct counters *counters, const struct slice *slice);

/* Writes an array with one counter for each event of @thread. */
void counters_put(const struct packing *packing, const char *key, const struct counters *counters,
		  const struct thread *thread);

#endif /* PFMON_EXPORT_HTML_COUNTERS_H */
