/* SPDX-License-Identifier: MIT */
/* From a configuration to a libpmu session. */
#ifndef PFMON_COUNT_SESSION_H
#define PFMON_COUNT_SESSION_H

#include "count/config.h"

/*
 * Unless it is system-wide, the session counts @pid and all that it starts, from
 * its next exec.  @pass is the one set to count, from 1; or 0 for all in turns.
 */
int session_open(struct pmu_session **session, const struct count_config *config, pid_t pid,
		 unsigned int pass);

/* A session that only holds a plan, even one that is impossible. */
int session_open_plan(struct pmu_session **session, const struct count_config *config);

/* Returns @err, the result of a call into libpmu, after reporting it if it is a failure. */
int session_check(int err);

#endif /* PFMON_COUNT_SESSION_H */
