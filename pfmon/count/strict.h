/* SPDX-License-Identifier: MIT */
/* Finds what is less than exact. */
#ifndef PFMON_COUNT_STRICT_H
#define PFMON_COUNT_STRICT_H

#include "count/config.h"
#include "count/result.h"

/* Fails if the plan already shows that some count would be an estimate. */
int strict_check_plan(const struct pmu_session *session, const struct count_config *config);

/* Says which count is not exact, and why.  The caller frees @objection; NULL if all are. */
int strict_find_objection(char **objection, const struct result *result);

#endif /* PFMON_COUNT_STRICT_H */
