/* SPDX-License-Identifier: MIT */
/* One measurement. */
#ifndef PFMON_COUNT_COUNT_H
#define PFMON_COUNT_COUNT_H

#include "count/config.h"
#include "count/result.h"

struct count;

/* Does all that can fail on bad input, and leaves the command held.  @config must outlive it. */
int count_open(struct count **count, const struct count_config *config);

/*
 * Counts until the command exits, time is up or the user says so.  Returns 0 and
 * fills @result, which is valid until count_close(), or else pfmon's exit status.
 */
int count_run(struct count *count, struct result *result);

/* A command that is still held never runs. */
void count_close(struct count *count);

#endif /* PFMON_COUNT_COUNT_H */
