// SPDX-License-Identifier: MIT
/* Planning through the public interface, from names to seats, for an Ice Lake server. */
#include <err.h>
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

static void measure(const struct names *names, size_t nr, double target)
{
	char *events = choose_events(names, nr);
	double least = INFINITY;
	char work[64];

	for (int run = 0; run < NR_RUNS; run++) {
		struct pmu_session *session;
		double start = now_ns();

		if (pmu_session_open(&session, events, &options))
			errx(1, "%s", pmu_error_message());
		least = fmin(least, now_ns() - start);
		snprintf(work, sizeof(work), "Planning %zu named events into %zu sets, us", nr,
			 pmu_plan_nr_sets(pmu_session_plan(session, PMU_TOTAL)));
		pmu_session_close(session);
	}
	report(work, least / 1000, NAN, target, false);
	free(events);
}

int main(void)
{
	static struct names names;

	if (pmu_event_for_each(&options, note_name, &names) || !names.nr)
		errx(1, "no events for %s: %s", options.model, pmu_error_message());
	measure(&names, 64, 1000);
	measure(&names, 640, 50000);
	return 0;
}
