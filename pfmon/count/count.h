/* SPDX-License-Identifier: MIT */
/* One run of the command, or one stretch of time, under one session. */
#ifndef PFMON_COUNT_COUNT_H
#define PFMON_COUNT_COUNT_H

#include "count/config.h"
#include "count/observer.h"
#include "launch/inheritance.h"

struct count;

/* Is given each interval but the last, which is the run's result.  A failure ends the run. */
struct interval_reader {
	int (*read)(struct result *interval, void *data);
	void *data;
};

/*
 * Does all that can fail on bad input, and leaves the command held, with all
 * that pfmon @inherited.  @config must outlive it.  @pass is as for session_open().
 */
int count_open(struct count **count, const struct count_config *config, unsigned int pass,
	       const struct inheritance *inherited);

struct pmu_session *count_session(const struct count *count);

/* 0 if there is no command, or it has ended. */
pid_t count_command_pid(const struct count *count);

/*
 * Counts until the command exits, time is up or the user says so.  Returns 0 and
 * fills @result, or else pfmon's exit status.  Free @result in either case.
 */
int count_run(struct count *count, const struct interval_reader *reader,
	      const struct observer *observer, struct result *result);

/* After a run: whether the command did not fail, and nobody asked pfmon to stop. */
bool count_may_rerun(const struct count *count);

/* A command that is still held never runs. */
void count_close(struct count *count);

#endif /* PFMON_COUNT_COUNT_H */
