/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_SELFTEST_H
#define PERFMON_SELFTEST_H

#include <linux/types.h>

/* Tests the core types that have no verdict yet: new ones, and those that had no counters free. */
void perfmon_selftest_retry(void);

/*
 * 0 if contexts may be loaded.  Otherwise -ENODEV or -EIO, and @text, unless its
 * @size is 0, says why.
 */
int perfmon_obstacle(char *text, size_t size);

#endif
