// SPDX-License-Identifier: MIT
/*
 * Measures a loop, and says how far each count can be trusted.
 *
 *	cc loop.c -o loop $(pkg-config --cflags --libs libpmu)
 *	./loop [EVENTS]
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <pmu/pmu.h>

#define TURNS 1000000

static void check(int err)
{
	if (err) {
		fprintf(stderr, "loop: %s\n", pmu_error_message());
		exit(1);
	}
}

static void work(void)
{
	for (volatile int turn = 0; turn < TURNS; turn++)
		continue;
}

static void print_count(const char *event, const struct pmu_count *count)
{
	if (count->status == PMU_STATUS_UNAVAILABLE)
		printf("%s: no value", event);
	else
		printf("%s: %" PRIu64 ", %.2f a turn", event, count->value,
		       (double)count->value / TURNS);

	printf(", %s", pmu_status_name(count->status));
	if (count->status != PMU_STATUS_EXACT)
		printf(" (%s)", pmu_reason_name(count->reason));
	putchar('\n');
}

int main(int argc, char **argv)
{
	struct pmu_session *session;

	check(pmu_session_open(&session, argc > 1 ? argv[1] : "instructions,cycles", NULL));

	size_t nr_events = pmu_session_nr_events(session);
	struct pmu_count counts[nr_events];

	check(pmu_session_start(session));
	work();
	check(pmu_session_stop(session));
	check(pmu_session_read(session, counts, nr_events));

	for (size_t i = 0; i < nr_events; i++)
		print_count(pmu_session_event(session, i)->name, &counts[i]);
	pmu_session_close(session);
	return 0;
}
