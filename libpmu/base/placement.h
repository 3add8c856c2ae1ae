/* SPDX-License-Identifier: MIT */
/* Where the solver put an event. */
#ifndef PMUI_BASE_PLACEMENT_H
#define PMUI_BASE_PLACEMENT_H

#include "base/topology.h"

#define PMUI_NO_COUNTER UINT8_MAX

struct pmui_placement {
	uint16_t set;			      /* the events of one set count at the same time */
	uint8_t counter[PMUI_MAX_CORE_TYPES]; /* PMUI_NO_COUNTER where it does not count */
};

#endif
