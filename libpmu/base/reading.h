/* SPDX-License-Identifier: MIT */
/* What a back end saw of one event, for one target, on one core type. */
#ifndef PMUI_BASE_READING_H
#define PMUI_BASE_READING_H

#include <stdint.h>

enum pmui_reading_flag {
	PMUI_READING_PRESENT = 1 << 0,	 /* the target can be on this core type */
	PMUI_READING_LACKING = 1 << 1,	 /* the type, or a part of it, lacks the event */
	PMUI_READING_EVICTED = 1 << 2,	 /* a cause of lost_ns */
	PMUI_READING_HOTPLUG = 1 << 3,	 /* another */
	PMUI_READING_THROTTLED = 1 << 4, /* and a third */
};

/* The numbers only grow, so the difference of two readings describes the time between them. */
struct pmui_reading {
	uint64_t value;
	uint64_t enabled_ns; /* the target's time on this core type, while started */
	uint64_t running_ns; /* the part of that in which the event had its turn */
	uint64_t lost_ns;    /* at most this much of its turn passed without a counter */
	uint32_t lost_threads;
	uint32_t flags;
};

#endif
