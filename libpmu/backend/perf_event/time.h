/* SPDX-License-Identifier: MIT */
/*
 * perf_event calls a group enabled wherever its thread runs, so time on another
 * core type looks like multiplexing.  This works out the time on each type.
 */
#ifndef PMUI_BACKEND_PERF_EVENT_TIME_H
#define PMUI_BACKEND_PERF_EVENT_TIME_H

#include <stddef.h>
#include <stdint.h>

/*
 * For @enabled_ns all @nr groups, one on each core type, were enabled together;
 * each ran for its @running_ns.  Fills in @on_type_ns.
 */
void pmui_perf_split_time(uint64_t enabled_ns, const uint64_t *running_ns, uint64_t *on_type_ns,
			  size_t nr);

#endif
