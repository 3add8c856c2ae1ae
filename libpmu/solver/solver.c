// SPDX-License-Identifier: MIT
/* Decides between one set, several and none, and finds the conflict that explains it. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "solver/fit.h"
#include "solver/split.h"

#define UNNUMBERED UINT16_MAX

/* Reorders @members, which do not fit together. */
static void mark_conflict(const struct pmui_problem *problem, size_t *members, bool *in_conflict)
{
	size_t nr = 1;

	while (pmui_fit(problem, members, nr, NULL))
		nr++;

	/* Leaves out each in turn, and for good if the others still conflict. */
	for (size_t i = nr; i--;) {
		size_t member = members[i];

		members[i] = members[nr - 1];
		members[nr - 1] = member;
		if (pmui_fit(problem, members, nr - 1, NULL))
			in_conflict[member] = true;
		else
			nr--;
	}
}

static int check_units(const struct pmui_problem *problem, const struct pmui_units *units,
		       size_t *members, bool *in_conflict)
{
	for (const struct pmui_unit *unit = units->all; unit < units->all + units->nr; unit++) {
		if (unit->like_previous || pmui_fit(problem, unit->members, unit->nr, NULL))
			continue;
		memcpy(members, unit->members, unit->nr * sizeof(*members));
		mark_conflict(problem, members, in_conflict);
		return -EBUSY;
	}
	return 0;
}

static size_t list_all(const struct pmui_problem *problem, size_t *members)
{
	for (size_t i = 0; i < problem->nr_events; i++)
		members[i] = i;
	return problem->nr_events;
}

static void number_sets(const struct pmui_problem *problem, struct pmui_solution *solution,
			size_t *numbers)
{
	solution->nr_sets = 0;
	for (size_t i = 0; i < problem->nr_events; i++)
		numbers[i] = UNNUMBERED;
	for (size_t i = 0; i < problem->nr_events; i++) {
		size_t *number = &numbers[solution->placements[i].set];

		if (*number == UNNUMBERED)
			*number = solution->nr_sets++;
		solution->placements[i].set = *number;
	}
}

static void assign_counters(const struct pmui_problem *problem, struct pmui_solution *solution,
			    size_t *members)
{
	for (size_t set = 0; set < solution->nr_sets; set++) {
		size_t nr = 0;

		for (size_t i = 0; i < problem->nr_events; i++)
			if (solution->placements[i].set == set)
				members[nr++] = i;
		pmui_fit(problem, members, nr, solution->placements);
	}
}

static int solve_in_sets(const struct pmui_problem *problem, struct pmui_solution *solution,
			 size_t *scratch)
{
	struct pmui_units units;
	int err;

	if (pmui_units_init(&units, problem))
		err = check_units(problem, &units, scratch, solution->in_conflict);
	else
		err = pmui_fail_memory();
	if (!err && !pmui_split(problem, &units, solution))
		err = pmui_fail_memory();
	pmui_units_release(&units);
	if (err)
		return err;

	number_sets(problem, solution, scratch);
	assign_counters(problem, solution, scratch);
	list_all(problem, scratch);
	mark_conflict(problem, scratch, solution->in_conflict);
	return 0;
}

int pmui_solve(const struct pmui_problem *problem, struct pmui_solution *solution)
{
	size_t *scratch = calloc(problem->nr_events, sizeof(*scratch));
	int err = 0;

	if (!scratch)
		return pmui_fail_memory();

	solution->nr_sets = 1;
	solution->is_fewest = true;
	for (size_t i = 0; i < problem->nr_events; i++) {
		solution->in_conflict[i] = false;
		solution->placements[i].set = 0;
		memset(solution->placements[i].counter, PMUI_NO_COUNTER, PMUI_MAX_CORE_TYPES);
	}
	if (!pmui_fit(problem, scratch, list_all(problem, scratch), solution->placements))
		err = solve_in_sets(problem, solution, scratch);

	free(scratch);
	return err;
}
