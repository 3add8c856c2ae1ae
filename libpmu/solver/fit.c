// SPDX-License-Identifier: MIT
/*
 * Masks can overlap without nesting, so no greedy order always works.  Plain
 * events are a bipartite matching; pairs and extra registers, of which a PMU
 * has few, are tried every way.
 */
#include "solver/fit.h"

#define NR_COUNTERS 64
#define BIT(n)	    (UINT64_C(1) << (n))

/* The events that count on one core type. */
struct fit {
	size_t nr;
	const struct pmui_demand *demands[NR_COUNTERS];
	size_t events[NR_COUNTERS];
	uint8_t counters[NR_COUNTERS];

	uint64_t open; /* the counters that no pair has */
	uint64_t free; /* those of them that nothing has */
	uint8_t owners[NR_COUNTERS];
};

struct extra_regs {
	unsigned int used;
	uint64_t values[PMUI_NR_EXTRA_REGS];
};

static bool already_held(const struct extra_regs *regs, const struct pmui_demand *demand)
{
	for (unsigned int held = demand->extra_regs & regs->used; held; held &= held - 1)
		if (regs->values[__builtin_ctz(held)] == demand->extra_value)
			return true;
	return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): one level for each register */
static bool fit_extra_regs(const struct fit *fit, size_t next, struct extra_regs regs)
{
	const struct pmui_demand *demand;

	while (next < fit->nr &&
	       (!fit->demands[next]->extra_regs || already_held(&regs, fit->demands[next])))
		next++;
	if (next == fit->nr)
		return true;

	demand = fit->demands[next];
	for (unsigned int left = demand->extra_regs & ~regs.used; left; left &= left - 1) {
		struct extra_regs tried = regs;

		tried.used |= left & -left;
		tried.values[__builtin_ctz(left)] = demand->extra_value;
		if (fit_extra_regs(fit, next + 1, tried))
			return true;
	}
	return false;
}

static void seat(struct fit *fit, size_t event, unsigned int counter)
{
	fit->counters[event] = counter;
	fit->owners[counter] = event;
	fit->free &= ~BIT(counter);
}

/* Finds @event a counter outside *@tried, moving others if need be. */
/* NOLINTNEXTLINE(misc-no-recursion): one level for each counter */
static bool match(struct fit *fit, size_t event, uint64_t *tried)
{
	uint64_t allowed = fit->demands[event]->counters & fit->open;

	if (allowed & fit->free) {
		seat(fit, event, pmui_fit_preferred(allowed & fit->free));
		return true;
	}
	while (allowed & ~*tried) {
		unsigned int counter = __builtin_ctzll(allowed & ~*tried);

		*tried |= BIT(counter);
		if (match(fit, fit->owners[counter], tried)) {
			seat(fit, event, counter);
			return true;
		}
	}
	return false;
}

static bool fit_plain_events(struct fit *fit, uint64_t open)
{
	fit->open = fit->free = open;
	for (size_t i = 0; i < fit->nr; i++)
		if (!fit->demands[i]->pair && !match(fit, i, &(uint64_t){ 0 }))
			return false;
	return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): one level for each pair */
static bool fit_counters(struct fit *fit, size_t next, uint64_t open)
{
	while (next < fit->nr && !fit->demands[next]->pair)
		next++;
	if (next == fit->nr)
		return fit_plain_events(fit, open);

	for (uint64_t left = pmui_fit_usable(fit->demands[next], open); left; left &= left - 1) {
		fit->counters[next] = __builtin_ctzll(left);
		if (fit_counters(fit, next + 1, open & ~(UINT64_C(3) << fit->counters[next])))
			return true;
	}
	return false;
}

static bool fit_type(struct fit *fit, const struct pmui_problem *problem, size_t type,
		     const size_t *members, size_t nr)
{
	int room = __builtin_popcountll(problem->available[type]);

	fit->nr = 0;
	for (size_t i = 0; i < nr; i++) {
		const struct pmui_demand *demand = &problem->events[members[i]].on[type];

		if (!demand->counters)
			continue;
		room -= demand->pair ? 2 : 1;
		if (room < 0)
			return false;
		fit->events[fit->nr] = members[i];
		fit->demands[fit->nr++] = demand;
	}
	return fit_extra_regs(fit, 0, (struct extra_regs){ 0 }) &&
	       fit_counters(fit, 0, problem->available[type]);
}

bool pmui_fit(const struct pmui_problem *problem, const size_t *members, size_t nr,
	      struct pmui_placement *placements)
{
	struct fit fit;

	for (size_t type = 0; type < problem->nr_types; type++) {
		if (!fit_type(&fit, problem, type, members, nr))
			return false;
		for (size_t i = 0; placements && i < fit.nr; i++)
			placements[fit.events[i]].counter[type] = fit.counters[i];
	}
	return true;
}
