/* SPDX-License-Identifier: MIT */
/* One run of the command, or one stretch of time, under one session. */
#ifndef PFMON_COUNT_COUNT_H
#define PFMON_COUNT_COUNT_H

#include "count/config.h"
#include "count/result.h"
#include "launch/signals.h"

struct count;

/*
 * Does all that can fail on bad input, and leaves the command held, with the signals
 * that pfmon @inherited.  @config must outlive it.  @pass is as for session_open().
 */
int count_open(struct count **count, const struct count_config *config, unsigned int pass,
	       const struct signal_state *inherited);

struct pmu_session *count_session(const struct count *count);

/*
 * Counts until the command exits, time is up or the user says so.  Returns 0 and
 * fills @result, or else pfmon's exit status.  Free @result in either case.
 */
int count_run(struct count *count, struct result *result);

/* After a run: whether the command did not fail, and nobody asked pfmon to stop. */
bool count_may_rerun(const struct count *count);

/* A command that is still held never runs. */
void count_close(struct count *count);

#endif /* PFMON_COUNT_COUNT_H */
