// SPDX-License-Identifier: MIT
#include <glib.h>

#include <pmu/sample.h>

#include "count/session.h"
#include "record/sample/period.h"

/* Of misses, branches and the like. */
#define PERIOD_OTHER 10007

/* Only a trial tells: a PMU may count well and have no interrupt. */
const char *period_default_event(const struct count_config *config, char **excuse)
{
	const struct pmu_period period = { .events = PERIOD_USUAL };
	const struct pmu_sampling sampling = { sizeof(sampling), &period, 1, .ring_size = 1 };
	const struct pmu_options options = { sizeof(options), .backend = config->backend,
					     .unavailable = config->unavailable,
					     .sampling = &sampling };
	struct pmu_session *trial = NULL;

	if (!pmu_session_open(&trial, "cycles", &options)) {
		pmu_session_close(trial);
		return "cycles";
	}
	*excuse = g_strconcat("sampled cpu-clock in place of cycles: ", pmu_error_message(), NULL);
	return "cpu-clock";
}

static uint64_t period_for(const struct pmu_event *event)
{
	static const char *const rare_sources[] = { "software", "tracepoint", "breakpoint", NULL };
	static const char *const frequent_words[] = { "cycles", "clk", "clock", "inst", "tsc" };
	g_autofree char *name = g_ascii_strdown(event->name, -1);

	if (g_strv_contains(rare_sources, event->source))
		return event->unit ? PERIOD_USUAL : 1;
	for (size_t i = 0; i < G_N_ELEMENTS(frequent_words); i++)
		if (strstr(name, frequent_words[i]))
			return PERIOD_USUAL;
	return PERIOD_OTHER;
}

int period_choose(uint64_t *period, const struct count_config *config)
{
	struct pmu_session *plan = NULL;
	int err = session_open_plan(&plan, config);

	if (!err)
		*period = period_for(pmu_session_event(plan, 0));
	pmu_session_close(plan);
	return err;
}
