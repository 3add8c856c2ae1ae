/* SPDX-License-Identifier: MIT */
/* From a configuration to a libpmu session. */
#ifndef PFMON_COUNT_SESSION_H
#define PFMON_COUNT_SESSION_H

#include "count/config.h"

/* The list to count; NULL if there are only metrics. */
const char *session_events(const struct count_config *config);

/* If so, nobody need start it. */
bool session_starts_at_exec(const struct count_config *config);

/*
 * @pid is the command's, if there is one.  @pass is the one set to count, from 1;
 * or 0 for all in turns.  Close @session whatever the result.
 */
int session_open(struct pmu_session **session, const struct count_config *config, pid_t pid,
		 unsigned int pass);

/* A session that only holds a plan, even one that is impossible. */
int session_open_plan(struct pmu_session **session, const struct count_config *config);

/* Returns @err, the result of a call into libpmu, after reporting it if it is a failure. */
int session_check(int err);

#endif /* PFMON_COUNT_SESSION_H */
