// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "solver/unit.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int pmui_demand_compare(const struct pmui_demand *a, const struct pmui_demand *b)
{
	if (a->pair != b->pair)
		return b->pair - a->pair;
	if (a->extra_regs != b->extra_regs)
		return b->extra_regs - a->extra_regs;
	if (a->extra_regs && a->extra_value != b->extra_value)
		return COMPARE(a->extra_value, b->extra_value);
	if (a->counters == b->counters)
		return 0;
	if (__builtin_popcountll(a->counters) != __builtin_popcountll(b->counters))
		return __builtin_popcountll(a->counters) - __builtin_popcountll(b->counters);
	return COMPARE(a->counters, b->counters);
}

static int compare_demands(const struct pmui_problem *problem, size_t a, size_t b)
{
	int order = 0;

	for (size_t type = 0; !order && type < problem->nr_types; type++)
		order = pmui_demand_compare(&problem->events[a].on[type],
					    &problem->events[b].on[type]);
	return order;
}

static int compare_members(const void *left, const void *right, void *data)
{
	size_t a = *(const size_t *)left, b = *(const size_t *)right;
	const struct pmui_problem *problem = data;

	if (problem->events[a].group != problem->events[b].group)
		return COMPARE(problem->events[a].group, problem->events[b].group);
	return compare_demands(problem, a, b) ?: COMPARE(a, b);
}

static int compare_shapes(const struct pmui_problem *problem, const struct pmui_unit *a,
			  const struct pmui_unit *b)
{
	int order = COMPARE(b->nr, a->nr);

	for (size_t i = 0; !order && i < a->nr; i++)
		order = compare_demands(problem, a->members[i], b->members[i]);
	return order;
}

static int compare_units(const void *left, const void *right, void *problem)
{
	const struct pmui_unit *a = left, *b = right;

	return compare_shapes(problem, a, b) ?: COMPARE(a->members[0], b->members[0]);
}

static void gather(struct pmui_units *units, const struct pmui_problem *problem)
{
	unsigned int previous = 0;

	for (size_t i = 0; i < problem->nr_events; i++)
		units->members[i] = i;
	qsort_r(units->members, problem->nr_events, sizeof(size_t), compare_members,
		(void *)problem);

	for (size_t i = 0; i < problem->nr_events; i++) {
		unsigned int group = problem->events[units->members[i]].group;

		if (!group || group != previous)
			units->all[units->nr++].members = &units->members[i];
		units->all[units->nr - 1].nr++;
		previous = group;
	}
}

bool pmui_units_init(struct pmui_units *units, const struct pmui_problem *problem)
{
	*units = (struct pmui_units){
		.all = calloc(problem->nr_events, sizeof(*units->all)),
		.members = calloc(problem->nr_events, sizeof(*units->members)),
	};
	if (!units->all || !units->members)
		return false;

	gather(units, problem);
	qsort_r(units->all, units->nr, sizeof(*units->all), compare_units, (void *)problem);
	for (size_t i = 1; i < units->nr; i++)
		units->all[i].like_previous = !compare_shapes(problem, &units->all[i - 1],
							      &units->all[i]);
	return true;
}

void pmui_units_release(struct pmui_units *units)
{
	free(units->members);
	free(units->all);
}
