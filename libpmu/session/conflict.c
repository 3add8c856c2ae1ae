// SPDX-License-Identifier: MIT
/* Says why some events cannot count at once: who they are, what they can use, and what is taken. */
#include <stdio.h>
#include <stdlib.h>

#include "session/session.h"
#include "solver/solver.h"

/* A minimal conflict is on one core type, where each of its events needs a counter. */
#define MAX_IN_CONFLICT 65

struct conflict {
	const char *names[MAX_IN_CONFLICT];
	struct pmui_entrant events[MAX_IN_CONFLICT]; /* on that type alone */
	size_t nr;
	uint64_t usable;
	bool has_pairs;
};

static void gather(struct conflict *conflict, const struct pmu_session *session,
		   const bool *in_conflict, size_t type)
{
	conflict->nr = conflict->usable = conflict->has_pairs = 0;
	for (size_t i = 0; i < session->nr_members && conflict->nr < MAX_IN_CONFLICT; i++) {
		const struct pmui_event *event = &session->members[i].event;
		const struct pmui_demand *demand = &event->encodings[type].demand;

		if (!in_conflict[i] || !event->encodings[type].valid)
			continue;
		conflict->names[conflict->nr] = event->info.name;
		conflict->events[conflict->nr++] = (struct pmui_entrant){ { *demand }, .group = 1 };
		conflict->usable |= demand->counters | (demand->pair ? demand->counters << 1 : 0);
		conflict->has_pairs |= demand->pair;
	}
}

static bool fits(const struct conflict *conflict, uint64_t available)
{
	const struct pmui_problem problem = { conflict->events, conflict->nr, 1, { available } };
	struct pmui_placement placements[MAX_IN_CONFLICT];
	bool in_conflict[MAX_IN_CONFLICT];

	return !conflict->nr || !pmui_solve(&problem, &(struct pmui_solution){
							      .placements = placements,
							      .in_conflict = in_conflict,
						      });
}

static bool is_over_extra_regs(struct conflict *conflict, uint64_t available)
{
	for (size_t i = 0; i < conflict->nr; i++)
		conflict->events[i].on[0].extra_regs = 0;
	return fits(conflict, available);
}

static const char *separator(size_t index, size_t nr)
{
	if (!index)
		return "";
	return index + 1 < nr ? ", " : " and ";
}

static void print_counters(FILE *out, uint64_t counters)
{
	size_t nr = __builtin_popcountll(counters);

	for (size_t i = 0; counters; counters &= counters - 1, i++) {
		int counter = __builtin_ctzll(counters);

		fprintf(out, "%s%s%d", separator(i, nr),
			counter < PMU_COUNTER_FIXED ? "pmc" : "fixed", counter % PMU_COUNTER_FIXED);
	}
}

static void print_shortage(FILE *out, const struct conflict *conflict,
			   const struct pmui_counters *counters)
{
	uint64_t usable = conflict->usable & counters->implemented;
	uint64_t taken = usable & ~counters->available;

	if (!usable) {
		fputs(" needs a counter that this PMU lacks", out);
		return;
	}
	fputs(conflict->nr > 1 ? ": they can use only " : " can use only ", out);
	print_counters(out, usable);
	if (conflict->has_pairs)
		fputs(", with some taking two", out);
	if (taken) {
		fputs(", of which ", out);
		print_counters(out, taken);
		fputs(taken & (taken - 1) ? " are taken" : " is taken", out);
	}
}

static void print_conflict(FILE *out, struct conflict *conflict,
			   const struct pmui_counters *counters)
{
	for (size_t i = 0; i < conflict->nr; i++)
		fprintf(out, "%s%s", separator(i, conflict->nr), conflict->names[i]);
	if (conflict->nr > 1)
		fputs(" cannot count at once", out);

	if (is_over_extra_regs(conflict, counters->available))
		fputs(": they need different values in the registers that they share", out);
	else
		print_shortage(out, conflict, counters);
}

char *pmui_conflict_describe(const struct pmu_session *session, const struct pmui_supply *supply,
			     const bool *in_conflict)
{
	struct conflict conflict;
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	for (size_t type = 0; out && type < session->topology.nr_types; type++) {
		gather(&conflict, session, in_conflict, type);
		if (!(supply->types & 1U << type) || fits(&conflict, supply->on[type].available))
			continue;
		if (session->topology.nr_types > 1)
			fprintf(out, "on %s, ", session->topology.types[type].name);
		print_conflict(out, &conflict, &supply->on[type]);
		break;
	}
	if (out && fclose(out)) {
		free(text);
		return NULL;
	}
	return text;
}
