// SPDX-License-Identifier: MIT
/*
 * Planning through the public interface, for an Ice Lake server.  Events are chosen
 * at random from its list, and given by their codes and then by their names.
 */
#include <err.h>
#include <inttypes.h>
#include <math.h>
#include <pmu/pmu.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "report.h"

#define MAX_NAMES 4096
#define NR_RUNS	  20

static const struct pmu_options options = {
	.size = sizeof(options),
	.flags = PMU_SESSION_PLAN_ONLY,
	.model = "icx",
};

struct names {
	char *all[MAX_NAMES];
	size_t nr;
};

static int note_name(const struct pmu_event *event, void *data)
{
	struct names *names = data;

	if (!strcmp(event->source, options.model) && names->nr < MAX_NAMES)
		names->all[names->nr++] = strdup(event->name);
	return 0;
}

static char *choose_events(const struct names *names, size_t nr)
{
	unsigned int seed = 1;
	char *list;
	size_t size;
	FILE *out = open_memstream(&list, &size);

	while (nr--)
		fprintf(out, "%s,", names->all[rand_r(&seed) % names->nr]);
	fclose(out);
	return list;
}

static char *as_codes(const char *events)
{
	struct pmu_session *session;
	const struct pmu_seat *seat;
	char *list;
	size_t size;
	FILE *out = open_memstream(&list, &size);

	if (pmu_session_open(&session, events, &options))
		errx(1, "%s", pmu_error_message());
	for (size_t i = 0; (seat = pmu_plan_seat(pmu_session_plan(session, PMU_TOTAL), i)); i++)
		fprintf(out, "r%" PRIx64 ",", seat->code);
	pmu_session_close(session);
	fclose(out);
	return list;
}

static void measure(const char *events, const char *form, double target)
{
	double least = INFINITY;
	char work[64];

	for (int run = 0; run < NR_RUNS; run++) {
		struct pmu_session *session;
		double start = now_ns();

		if (pmu_session_open(&session, events, &options))
			errx(1, "%s", pmu_error_message());
		least = fmin(least, now_ns() - start);
		snprintf(work, sizeof(work), "Planning %zu events by %s, us",
			 pmu_session_nr_events(session), form);
		pmu_session_close(session);
	}
	report(work, least / 1000, NAN, target, false);
}

static void measure_both_forms(const struct names *names, size_t nr, double target)
{
	char *events = choose_events(names, nr), *codes = as_codes(events);

	measure(codes, "code", target);
	measure(events, "libpfm4's names", target);
	free(codes);
	free(events);
}

int main(void)
{
	static struct names names;

	if (pmu_event_for_each(&options, note_name, &names) || !names.nr)
		errx(1, "no events for %s: %s", options.model, pmu_error_message());
	measure_both_forms(&names, 64, 1000);
	measure_both_forms(&names, 640, 50000);
	return 0;
}
