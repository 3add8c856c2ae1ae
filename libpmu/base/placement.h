/* SPDX-License-Identifier: MIT */
/* Where an event may be counted, and where the solver put it. */
#ifndef PMUI_BASE_PLACEMENT_H
#define PMUI_BASE_PLACEMENT_H

#include <stdint.h>

struct pmui_placement {
	uint64_t allowed; /* a mask of counters */
	uint16_t set;	  /* the events of one set count at the same time */
	uint16_t counter;
};

#endif
