/* SPDX-License-Identifier: MIT */
/* From a snapshot of a session to the rows of a result. */
#ifndef PFMON_COUNT_ROWS_H
#define PFMON_COUNT_ROWS_H

#include "count/parts.h"
#include "count/result.h"

/* Fills the rows, the metrics and the note of @result from @snapshot. */
int rows_read(struct result *result, const struct source *source, struct pmu_snapshot *snapshot);

/* Fills the rest of @row from its count. */
int row_describe(struct result_row *row, const struct pmu_event *event, const struct place *where,
		 const char *detail);

/* Nobody asked for a default event, so one with such a count gets no row. */
static inline bool count_is_beyond_machine(const struct pmu_count *count)
{
	return count->status == PMU_STATUS_UNAVAILABLE &&
	       (count->reason == PMU_REASON_NO_PMU || count->reason == PMU_REASON_UNSUPPORTED);
}

#endif /* PFMON_COUNT_ROWS_H */
