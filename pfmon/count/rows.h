/* SPDX-License-Identifier: MIT */
/* From a snapshot of a session to the rows of a result. */
#ifndef PFMON_COUNT_ROWS_H
#define PFMON_COUNT_ROWS_H

#include "count/parts.h"
#include "count/result.h"

/* Fills the rows, the metrics and the note of @result from @snapshot. */
int rows_read(struct result *result, const struct source *source, struct pmu_snapshot *snapshot);

#endif /* PFMON_COUNT_ROWS_H */
