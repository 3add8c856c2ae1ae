/* SPDX-License-Identifier: MIT */
/* Metrics as their files define them.  Nothing here knows which events exist. */
#ifndef PMUI_METRIC_METRIC_H
#define PMUI_METRIC_METRIC_H

#include <pmu/pmu.h>
#include <stdbool.h>

#define PMUI_MAX_METRIC_INPUTS 16

struct pmui_metric {
	struct pmu_metric info;
	const char *origin; /* "FILE:LINE" */
	/* Another way to get the metric before it, for CPUs that lack that one's events. */
	bool is_alternative;
	size_t nr_inputs;
	const char *inputs[PMUI_MAX_METRIC_INPUTS]; /* the names of its events, each once */
	struct pmui_formula *formula;
};

struct pmui_metrics {
	struct pmui_metric *all;
	size_t nr;
};

/*
 * Add to @metrics, which starts zeroed, and which the caller releases whatever
 * the result.  @groups is a list as people type it.  A metric that is there
 * already is not added again.  The defaults use generic events only, and read no file.
 */
int pmui_metrics_load(struct pmui_metrics *metrics, const char *groups);
int pmui_metrics_load_defaults(struct pmui_metrics *metrics);
void pmui_metrics_release(struct pmui_metrics *metrics);

/* @inputs has a value for each of the metric's.  False if the result is not a finite number. */
bool pmui_metric_evaluate(const struct pmui_metric *metric, const double *inputs, double *value);

#endif
