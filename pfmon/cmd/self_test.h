/* SPDX-License-Identifier: MIT */
/* --self-test: what stands in the way of counting here, and whether counts are right. */
#ifndef PFMON_CMD_SELF_TEST_H
#define PFMON_CMD_SELF_TEST_H

#include <stdio.h>

#include "count/config.h"

/* Returns pfmon's exit status.  If @config names a back end, only that one's counts are checked. */
int self_test(FILE *out, const struct count_config *config);

#endif /* PFMON_CMD_SELF_TEST_H */
