// SPDX-License-Identifier: MIT
/*
 * Splits events into the fewest sets.
 *
 * For plain events on one core type, the grid's matching is the answer.  Groups
 * make it bin packing, so whatever the grid cannot judge is pinned to a set:
 * first greedily, and then, unless that met a lower bound, by a search with a
 * limit on its work.
 */
#include <stdlib.h>
#include <sys/param.h>

#include "solver/fit.h"
#include "solver/grid.h"
#include "solver/split.h"

/* The limit is work and not time, so that a plan is the same on every run. */
#define WORK_PER_EVENT 1000
#define MIN_WORK       64000

/* An event is pieces 2n and 2n + 1 of each grid.  Only a pair has the second. */
#define PIECES	2
#define NO_UNIT SIZE_MAX

struct pin {
	size_t set;
	size_t below; /* the unit pinned to that set before this one */
};

struct splitter {
	const struct pmui_problem *problem;
	const struct pmui_units *units;
	struct pmui_grid grids[PMUI_MAX_CORE_TYPES]; /* core types that differ */
	size_t nr_grids;
	bool has_pairs;
	bool has_extra_regs;
	size_t nr_to_pin; /* the first so many units; the rest can stay floating */
	struct pin *pins; /* for each unit */
	size_t *top;	  /* for each set: the unit pinned there last */
	size_t *members;  /* scratch space */
	size_t work_limit;
};

static bool types_are_alike(const struct pmui_problem *problem, size_t a, size_t b)
{
	for (size_t i = 0; i < problem->nr_events; i++)
		if (pmui_demand_compare(&problem->events[i].on[a], &problem->events[i].on[b]))
			return false;
	return problem->available[a] == problem->available[b];
}

static bool add_grid(struct splitter *splitter, size_t type)
{
	const struct pmui_problem *problem = splitter->problem;
	struct pmui_grid *grid = &splitter->grids[splitter->nr_grids++];

	if (!pmui_grid_init(grid, problem->available[type], PIECES * problem->nr_events,
			    problem->nr_events))
		return false;

	for (size_t i = 0; i < problem->nr_events; i++) {
		const struct pmui_demand *demand = &problem->events[i].on[type];
		uint64_t usable = pmui_fit_usable(demand, grid->available);

		grid->pieces[PIECES * i].allowed = usable;
		grid->pieces[PIECES * i + 1].allowed = demand->pair ? usable << 1 : 0;
		splitter->has_pairs |= demand->pair;
		splitter->has_extra_regs |= demand->extra_regs;
	}
	return true;
}

/* The grid knows nothing of groups, extra registers, adjacent counters or other grids. */
static bool can_float(const struct splitter *splitter, const struct pmui_unit *unit)
{
	return splitter->nr_grids == 1 && !splitter->has_pairs && unit->nr == 1 &&
	       !splitter->problem->events[unit->members[0]].on[0].extra_regs;
}

static bool set_up(struct splitter *splitter)
{
	const struct pmui_problem *problem = splitter->problem;
	const struct pmui_units *units = splitter->units;

	for (size_t type = 0; type < problem->nr_types; type++)
		if ((!type || !types_are_alike(problem, 0, type)) && !add_grid(splitter, type))
			return false;

	for (size_t i = 0; i < units->nr; i++)
		if (!can_float(splitter, &units->all[i]))
			splitter->nr_to_pin = i + 1;

	/* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): there is a unit at least. */
	splitter->pins = calloc(units->nr, sizeof(*splitter->pins));
	splitter->top = calloc(problem->nr_events, sizeof(*splitter->top));
	splitter->members = calloc(problem->nr_events, sizeof(*splitter->members));
	return splitter->pins && splitter->top && splitter->members;
}

static void release(struct splitter *splitter)
{
	free(splitter->members);
	free(splitter->top);
	free(splitter->pins);
	while (splitter->nr_grids)
		pmui_grid_release(&splitter->grids[--splitter->nr_grids]);
}

static size_t nr_sets(const struct splitter *splitter)
{
	return splitter->grids[0].nr_sets;
}

static void grow(struct splitter *splitter, size_t count)
{
	for (size_t i = 0; i < splitter->nr_grids; i++)
		pmui_grid_grow(&splitter->grids[i], count);
}

/* Unpins everything, and leaves at least @count sets: more if the counters alone need more. */
static void restart(struct splitter *splitter, size_t count)
{
	for (size_t i = 0; i < splitter->nr_grids; i++) {
		pmui_grid_fill(&splitter->grids[i]);
		count = MAX(count, splitter->grids[i].nr_sets);
	}
	grow(splitter, count);
	for (size_t set = 0; set < splitter->problem->nr_events; set++)
		splitter->top[set] = NO_UNIT;
}

static size_t work_done(const struct splitter *splitter)
{
	size_t work = 0;

	for (size_t i = 0; i < splitter->nr_grids; i++)
		work += splitter->grids[i].work;
	return work;
}

static bool pinned_units_fit(struct splitter *splitter, size_t set)
{
	size_t nr = 0;

	if (!splitter->has_pairs && !splitter->has_extra_regs)
		return true;

	for (size_t unit = splitter->top[set]; unit != NO_UNIT; unit = splitter->pins[unit].below)
		for (size_t i = 0; i < splitter->units->all[unit].nr; i++)
			splitter->members[nr++] = splitter->units->all[unit].members[i];
	splitter->grids[0].work += 4 * nr * splitter->problem->nr_types;
	return pmui_fit(splitter->problem, splitter->members, nr, NULL);
}

static size_t piece_of(const struct pmui_unit *unit, size_t index)
{
	return PIECES * unit->members[index / PIECES] + index % PIECES;
}

static bool pin_pieces(struct splitter *splitter, const struct pmui_unit *unit, size_t set)
{
	for (size_t grid = 0; grid < splitter->nr_grids; grid++)
		for (size_t i = 0; i < PIECES * unit->nr; i++)
			if (!pmui_grid_pin(&splitter->grids[grid], piece_of(unit, i), set))
				return false;
	return true;
}

/* Only for the unit that was pinned last. */
static void unpin(struct splitter *splitter, size_t index)
{
	const struct pmui_unit *unit = &splitter->units->all[index];

	splitter->top[splitter->pins[index].set] = splitter->pins[index].below;
	for (size_t grid = 0; grid < splitter->nr_grids; grid++)
		for (size_t i = 0; i < PIECES * unit->nr; i++)
			splitter->grids[grid].pieces[piece_of(unit, i)].pinned = false;
}

static bool pin(struct splitter *splitter, size_t index, size_t set)
{
	splitter->pins[index] = (struct pin){ set, splitter->top[set] };
	splitter->top[set] = index;
	splitter->grids[0].work += 4;
	if (pinned_units_fit(splitter, set) &&
	    pin_pieces(splitter, &splitter->units->all[index], set))
		return true;

	unpin(splitter, index);
	return false;
}

/* Of two like units, the second need never go before the first. */
static size_t first_set_for(const struct splitter *splitter, size_t index)
{
	return splitter->units->all[index].like_previous ? splitter->pins[index - 1].set : 0;
}

static void pin_greedily(struct splitter *splitter)
{
	for (size_t index = 0; index < splitter->nr_to_pin; index++)
		for (size_t set = first_set_for(splitter, index); !pin(splitter, index, set); set++)
			grow(splitter, set + 2);
}

/* Pins units from @index on.  Sets with nothing pinned are alike, so only the first is tried. */
/* NOLINTNEXTLINE(misc-no-recursion): one level for each unit */
static bool search(struct splitter *splitter, size_t index, size_t nr_used)
{
	if (index == splitter->nr_to_pin)
		return true;

	for (size_t set = first_set_for(splitter, index);
	     set <= nr_used && set < nr_sets(splitter) &&
	     work_done(splitter) < splitter->work_limit;
	     set++) {
		if (!pin(splitter, index, set))
			continue;
		if (search(splitter, index + 1, MAX(nr_used, set + 1)))
			return true;
		unpin(splitter, index);
	}
	return false;
}

static bool is_new_value(const struct pmui_problem *problem, size_t type, size_t event)
{
	const struct pmui_demand *demand = &problem->events[event].on[type];

	for (size_t i = 0; i < event; i++) {
		const struct pmui_demand *earlier = &problem->events[i].on[type];

		if (earlier->extra_regs == demand->extra_regs &&
		    earlier->extra_value == demand->extra_value)
			return false;
	}
	return true;
}

/* Each different value needs one of its registers in some set. */
static size_t sets_for_extra_regs(const struct pmui_problem *problem, size_t type)
{
	uint16_t nr_values[1 << PMUI_NR_EXTRA_REGS] = { 0 };
	size_t needed = 0;

	for (size_t i = 0; i < problem->nr_events; i++) {
		const struct pmui_demand *demand = &problem->events[i].on[type];
		size_t nr_regs = __builtin_popcount(demand->extra_regs);

		if (!demand->counters || !nr_regs || !is_new_value(problem, type, i))
			continue;
		nr_values[demand->extra_regs]++;
		needed = MAX(needed, howmany(nr_values[demand->extra_regs], nr_regs));
	}
	return needed;
}

static void record(const struct splitter *splitter, struct pmui_placement *placements)
{
	for (size_t index = 0; index < splitter->units->nr; index++) {
		const struct pmui_unit *unit = &splitter->units->all[index];
		size_t set = index < splitter->nr_to_pin ?
				     splitter->pins[index].set :
				     splitter->grids[0].pieces[piece_of(unit, 0)].set;

		for (size_t i = 0; i < unit->nr; i++)
			placements[unit->members[i]].set = set;
	}
}

static void find_fewest(struct splitter *splitter, struct pmui_solution *solution)
{
	size_t least = 2, best;

	for (size_t type = 0; type < splitter->problem->nr_types; type++)
		least = MAX(least, sets_for_extra_regs(splitter->problem, type));
	restart(splitter, least);
	least = nr_sets(splitter);

	pin_greedily(splitter);
	record(splitter, solution->placements);

	splitter->work_limit = work_done(splitter) +
			       MAX(MIN_WORK, WORK_PER_EVENT * splitter->problem->nr_events);
	for (best = nr_sets(splitter); best > least; best--) {
		restart(splitter, best - 1);
		if (!search(splitter, 0, 0))
			break;
		record(splitter, solution->placements);
	}
	solution->is_fewest = best == least || work_done(splitter) < splitter->work_limit;
}

bool pmui_split(const struct pmui_problem *problem, const struct pmui_units *units,
		struct pmui_solution *solution)
{
	struct splitter splitter = { .problem = problem, .units = units };
	bool ready = set_up(&splitter);

	if (ready)
		find_fewest(&splitter, solution);
	release(&splitter);
	return ready;
}
