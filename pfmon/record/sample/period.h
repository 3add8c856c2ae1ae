/* SPDX-License-Identifier: MIT */
/* What to sample, and how often, where the user has not said. */
#ifndef PFMON_RECORD_SAMPLE_PERIOD_H
#define PFMON_RECORD_SAMPLE_PERIOD_H

#include "count/config.h"

/* Of cycles, instructions and nanoseconds.  A prime, so as not to keep step with a loop. */
#define PERIOD_USUAL 1003001

/*
 * Cycles where they can be sampled, or else a clock.  @excuse is then the reason, for
 * g_free().
 */
const char *period_default_event(const struct count_config *config, char **excuse);

/* One that suits the first event of @config. */
int period_choose(uint64_t *period, const struct count_config *config);

#endif /* PFMON_RECORD_SAMPLE_PERIOD_H */
