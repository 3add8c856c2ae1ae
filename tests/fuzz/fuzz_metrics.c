// SPDX-License-Identifier: MIT
/* Any file of metrics is refused by its name, or has formulas that take any counts. */
#include <assert.h>
#include <glib.h>
#include <math.h>

#include "fuzz/fuzzer.h"
#include "metric/group.h"

#define PATH "/proc/self/fd/0"

static const double extremes[] = { 0, 1, 3, 1.8e19, 1e308, 1e-308 };

static void evaluate(const struct pmui_metric *metric)
{
	double inputs[PMUI_MAX_METRIC_INPUTS], value;

	assert(*metric->info.name && metric->nr_inputs);
	for (size_t round = 0; round < G_N_ELEMENTS(extremes); round++) {
		for (size_t i = 0; i < metric->nr_inputs; i++)
			inputs[i] = extremes[(round + i) % G_N_ELEMENTS(extremes)];
		pmui_metric_evaluate(metric, inputs, &value);
		assert(isfinite(value));
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *text = input_text(data, size);
	struct pmui_metrics metrics = { 0 };

	feed_stdin(data, size);
	if (pmui_metrics_load(&metrics, PATH))
		assert(strstr(pmu_error_message(), PATH));
	else
		for (size_t i = 0; i < metrics.nr; i++)
			evaluate(&metrics.all[i]);

	/* It may also be a list of groups, as long as that leads to no file elsewhere. */
	if (!strchr(text, '/'))
		pmui_metrics_load(&metrics, text);
	pmui_metrics_release(&metrics);
	return 0;
}
