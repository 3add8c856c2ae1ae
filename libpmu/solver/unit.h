/* SPDX-License-Identifier: MIT */
/* A unit is what cannot be split between sets: a group, or a lone event.  Private to solver/. */
#ifndef PMUI_SOLVER_UNIT_H
#define PMUI_SOLVER_UNIT_H

#include "solver/solver.h"

struct pmui_unit {
	const size_t *members;
	size_t nr;
	bool like_previous; /* the two could change places unnoticed */
};

struct pmui_units {
	struct pmui_unit *all; /* the hardest to place first */
	size_t nr;
	size_t *members;
};

/* Release @units whatever the result. */
bool pmui_units_init(struct pmui_units *units, const struct pmui_problem *problem);
void pmui_units_release(struct pmui_units *units);

/* Orders demands by how little choice they have.  0 if they are the same. */
int pmui_demand_compare(const struct pmui_demand *a, const struct pmui_demand *b);

#endif
