/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_DRIVERS_ARCH_H
#define PERFMON_DRIVERS_ARCH_H

#include "driver.h"
#include "event.h"

/*
 * Has the kernel's driver take a placeholder off its counter, and place it anew
 * to count @config.  If there is no room, it goes on with its old configuration.
 */
int perfmon_arch_replace(struct perf_event *event, u64 config);

#endif
