/* SPDX-License-Identifier: MIT */
/* Private to solver/. */
#ifndef PMUI_SOLVER_SPLIT_H
#define PMUI_SOLVER_SPLIT_H

#include "solver/unit.h"

/*
 * For events that one set cannot hold, in units that each fit alone.  Sets
 * `is_fewest` and each placement's set, which is below the number of events.
 * Returns false if memory runs out.
 */
bool pmui_split(const struct pmui_problem *problem, const struct pmui_units *units,
		struct pmui_solution *solution);

#endif
