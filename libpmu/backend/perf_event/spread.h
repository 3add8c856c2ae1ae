/* SPDX-License-Identifier: MIT */
/*
 * A group that writes records.  A ring can have only one writer at a time, so a
 * thread's group is bound to one CPU, and has a copy on each of the others.  Only
 * a caller that samples itself alone needs none: it gets a ring of its own.
 */
#ifndef PMUI_BACKEND_PERF_EVENT_SPREAD_H
#define PMUI_BACKEND_PERF_EVENT_SPREAD_H

#include "backend/perf_event/group.h"

struct pmui_spread;

/* What to open the first group on.  @cpus, which has a member, is where it can count. */
struct pmui_target pmui_spread_target(const struct pmui_target *target,
				      const struct pmui_cpus *cpus);

/*
 * Copies @first, whose events are @attrs, and gives all their rings.  Both must
 * outlive @spread, which the caller releases whatever the result.  So must
 * @events, for which see pmui_perf_stream_open().
 */
int pmui_spread_open(struct pmui_spread **spread, const struct pmui_request *request,
		     const struct pmui_cpus *cpus, struct pmui_perf_group *first,
		     const struct perf_event_attr *attrs, const uint32_t *events);
void pmui_spread_release(struct pmui_spread *spread);

/* For a first group that has been opened anew. */
int pmui_spread_reconnect(struct pmui_spread *spread);

/* As for one group.  A read leaves the sums in the first. */
int pmui_spread_enable(const struct pmui_spread *spread, bool enable);
int pmui_spread_read(struct pmui_spread *spread);

/* At most how long the kernel has throttled it, as of the latest read. */
uint64_t pmui_spread_throttled_ns(const struct pmui_spread *spread);

#endif
