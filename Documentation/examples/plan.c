// SPDX-License-Identifier: MIT
/*
 * Shows where events would sit if the counters in a mask were taken.  It counts
 * nothing, and can plan for a CPU other than this one.
 *
 *	cc plan.c -o plan $(pkg-config --cflags --libs libpmu)
 *	./plan EVENTS MASK [MODEL]
 *	./plan instructions,branches,branch-misses 0xfe icx
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <pmu/pmu.h>

static void print_plan(const struct pmu_plan *plan)
{
	const struct pmu_seat *seat;

	printf("sets: %zu\n", pmu_plan_nr_sets(plan));
	for (size_t i = 0; (seat = pmu_plan_seat(plan, i)); i++)
		printf("%s, set %u, %s%u: %s\n", seat->core_type, seat->set,
		       seat->counter < PMU_COUNTER_FIXED ? "pmc" : "fixed",
		       seat->counter % PMU_COUNTER_FIXED, seat->event);
	if (pmu_plan_conflict(plan))
		printf("conflict: %s\n", pmu_plan_conflict(plan));
}

static int usage(void)
{
	fputs("usage: plan EVENTS MASK [MODEL]\n", stderr);
	return 2;
}

int main(int argc, char **argv)
{
	struct pmu_options options = { .size = sizeof(options), .flags = PMU_SESSION_PLAN_ONLY };
	struct pmu_session *session;
	char *end;

	if (argc < 3)
		return usage();
	options.unavailable = strtoull(argv[2], &end, 0);
	if (*end)
		return usage();
	options.model = argv[3];

	if (pmu_session_open(&session, argv[1], &options)) {
		fprintf(stderr, "plan: %s\n", pmu_error_message());
		return 1;
	}
	print_plan(pmu_session_plan(session, PMU_TOTAL));
	pmu_session_close(session);
	return 0;
}
