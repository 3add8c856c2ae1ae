/* SPDX-License-Identifier: MIT */
/* From a snapshot of a session to the rows of a result. */
#ifndef PFMON_COUNT_ROWS_H
#define PFMON_COUNT_ROWS_H

#include "count/config.h"
#include "count/result.h"

/* Fills the rows, the metrics and the note of @result. */
int rows_read(struct result *result, struct pmu_session *session,
	      const struct count_config *config);

#endif /* PFMON_COUNT_ROWS_H */
