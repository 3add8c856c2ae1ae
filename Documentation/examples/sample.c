// SPDX-License-Identifier: MIT
/*
 * Samples itself, and drains the ring in the handler of each sample's signal.
 *
 *	cc sample.c -o sample $(pkg-config --cflags --libs libpmu)
 *	./sample [EVENT [PERIOD]]
 */
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include <pmu/sample.h>

#define WANTED 5

static struct pmu_session *session;
static volatile uint64_t addresses[WANTED];
static volatile sig_atomic_t nr_samples;

static void check(int err)
{
	if (err) {
		fprintf(stderr, "sample: %s\n", pmu_error_message());
		exit(1);
	}
}

static int keep(const struct pmu_entry *entry, void *data)
{
	if (entry->kind == PMU_ENTRY_SAMPLE && nr_samples < WANTED)
		addresses[nr_samples++] = entry->sample.addresses[0];
	return 0;
}

/* If the signal interrupts a call on the session, its sample waits for the next drain. */
static void on_sample(int signal)
{
	int saved = errno;

	pmu_session_drain(session, keep, NULL, 0);
	errno = saved;
}

int main(int argc, char **argv)
{
	struct pmu_period period = { .events = argc > 2 ? strtoull(argv[2], NULL, 0) : 1000000 };
	struct pmu_sampling sampling = {
		.size = sizeof(sampling),
		.periods = &period,
		.nr_periods = 1,
		.signal = SIGPROF,
	};
	struct pmu_options options = { .size = sizeof(options), .sampling = &sampling };

	sigaction(SIGPROF, &(struct sigaction){ .sa_handler = on_sample }, NULL);
	check(pmu_session_open(&session, argc > 1 ? argv[1] : "instructions", &options));
	if (pmu_session_notice(session))
		fprintf(stderr, "%s\n", pmu_session_notice(session));

	check(pmu_session_start(session));
	while (nr_samples < WANTED)
		continue;
	check(pmu_session_stop(session));

	for (int i = 0; i < WANTED; i++)
		printf("sample at %#" PRIx64 "\n", addresses[i]);
	pmu_session_close(session);
	return 0;
}
