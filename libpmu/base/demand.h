/* SPDX-License-Identifier: MIT */
/* What an event needs of one core type's PMU. */
#ifndef PMUI_BASE_DEMAND_H
#define PMUI_BASE_DEMAND_H

#include <stdbool.h>
#include <stdint.h>

#define PMUI_NR_EXTRA_REGS 8

struct pmui_demand {
	uint64_t counters; /* any one of these; 0 if this core type does not count the event */
	/*
	 * Any one of these shared registers must hold @extra_value.  Events with
	 * equal values can use the same one.  Each model numbers its own.
	 */
	uint8_t extra_regs;
	uint64_t extra_value;
	bool pair; /* it also takes the counter after its own */
};

#endif
