/* SPDX-License-Identifier: MIT */
/* Folds the results of repeated runs into one, which keeps every run's values. */
#ifndef PFMON_COUNT_REPEAT_H
#define PFMON_COUNT_REPEAT_H

#include "count/result.h"

/* @sum starts zeroed.  The caller still frees @run. */
int repeat_add(struct result *sum, struct result *run);

/* Turns the sums into means, and works out the spreads. */
void repeat_finish(struct result *sum);

#endif /* PFMON_COUNT_REPEAT_H */
