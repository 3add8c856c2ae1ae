/* SPDX-License-Identifier: MIT */
/* Assigns events to counters.  It does no I/O. */
#ifndef PMUI_SOLVER_SOLVER_H
#define PMUI_SOLVER_SOLVER_H

#include <stddef.h>
#include <stdint.h>

#include "base/placement.h"

/*
 * Gives each of @nr events one of the @available counters that it allows, if
 * that can be done at all.  Otherwise the result is -EBUSY, and *@misfit is the
 * first event that does not fit beside those before it.
 */
int pmui_solve(struct pmui_placement *placements, size_t nr, uint64_t available, size_t *misfit);

#endif
