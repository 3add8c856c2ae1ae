// SPDX-License-Identifier: MIT
/*
 * Prints what each CPU counts in each second.  Counting whole CPUs needs privilege.
 *
 *	cc monitor.c -o monitor $(pkg-config --cflags --libs libpmu)
 *	sudo ./monitor [EVENTS [SECONDS]]
 */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <pmu/pmu.h>

static void check(int err)
{
	if (err) {
		fprintf(stderr, "monitor: %s\n", pmu_error_message());
		exit(1);
	}
}

static void print_row(const struct pmu_session *session, const struct pmu_snapshot *interval,
		      size_t row, long second)
{
	for (size_t event = 0; event < pmu_session_nr_events(session); event++) {
		struct pmu_count count;
		int err = pmu_snapshot_count(interval, row, event, PMU_TOTAL, &count);

		/* Only some CPUs read a shared PMU, such as the energy meter. */
		if (err == -ENODATA)
			continue;
		check(err);
		printf("%3lds CPU%-3d %14" PRIu64 " %s, %s\n", second,
		       pmu_snapshot_row(interval, row)->cpu, count.value,
		       pmu_session_event(session, event)->name, pmu_status_name(count.status));
	}
}

/* The counters never stop, so nothing falls between two intervals. */
static void monitor(struct pmu_session *session, long seconds)
{
	struct pmu_snapshot *earlier, *later, *interval;

	check(pmu_snapshot_take(&earlier, session));
	for (long second = 1; second <= seconds; second++) {
		sleep(1);
		check(pmu_snapshot_take(&later, session));
		check(pmu_snapshot_difference(&interval, later, earlier));
		for (size_t row = 0; pmu_snapshot_row(interval, row); row++)
			print_row(session, interval, row, second);
		fflush(stdout);
		pmu_snapshot_free(interval);
		pmu_snapshot_free(earlier);
		earlier = later;
	}
	pmu_snapshot_free(earlier);
}

int main(int argc, char **argv)
{
	struct pmu_options options = { .size = sizeof(options), .flags = PMU_SESSION_SYSTEM_WIDE };
	struct pmu_session *session;
	char *end;
	long seconds = strtol(argc > 2 ? argv[2] : "10", &end, 10);

	if (*end || seconds < 1) {
		fputs("usage: monitor [EVENTS [SECONDS]]\n", stderr);
		return 2;
	}
	check(pmu_session_open(&session, argc > 1 ? argv[1] : "cycles:uk", &options));
	check(pmu_session_start(session));
	monitor(session, seconds);
	pmu_session_close(session);
	return 0;
}
