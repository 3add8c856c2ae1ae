// SPDX-License-Identifier: MIT
#include "base/message.h"
#include "base/status.h"
#include "count/repeat.h"
#include "count/series.h"

static int prepare_run(struct series *series, unsigned int pass)
{
	const struct count_config *config = series->config;
	const struct pmu_plan *plan;
	int err;

	err = config->regions ? regions_open(&series->regions, config) : 0;
	if (!err)
		err = count_open(&series->count, config, config->multi_pass ? pass : 0,
				 &series->inherited);
	if (err) {
		series_close(series);
		return err;
	}
	plan = pmu_session_plan(count_session(series->count), PMU_TOTAL);
	if (config->multi_pass && pmu_plan_nr_sets(plan) > series->nr_passes)
		series->nr_passes = pmu_plan_nr_sets(plan);
	return 0;
}

int series_open(struct series *series, const struct count_config *config)
{
	*series = (struct series){ .config = config, .nr_passes = 1 };
	/* Once only: after the first run, the signals are as pfmon wants them. */
	inheritance_save(&series->inherited);
	input_mark(&series->input);
	return prepare_run(series, 1);
}

/* A run gives its counters back before the next one asks for them. */
static int run(struct series *series, unsigned int pass, struct result *result)
{
	struct observer observer;
	int status;

	if (!series->count && (input_rewind(&series->input) || prepare_run(series, pass)))
		return STATUS_FAILED;
	observer = regions_observer(&series->regions);
	status = count_run(series->count, &series->reader, &observer, result);
	series->is_over = !count_may_rerun(series->count);
	series_close(series);
	return status;
}

static int add_pass(struct series *series, struct result *result)
{
	struct result pass = { 0 };
	int status = run(series, result->nr_passes + 1, &pass);

	if (!status && !result->nr_passes) {
		*result = pass;
		return 0;
	}
	if (!status && result_merge_pass(result, &pass))
		status = STATUS_FAILED;
	result_free(&pass);
	return status;
}

static int note_missing_passes(const struct series *series, struct result *result)
{
	if (!result->nr_passes || result->nr_passes == series->nr_passes)
		return 0;
	return result_add_notef(result, "stopped after pass %u of %u", result->nr_passes,
				series->nr_passes);
}

static int measure_once(struct series *series, struct result *result)
{
	int status = 0;

	while (!series->is_over && result->nr_passes < series->nr_passes) {
		status = add_pass(series, result);
		series->is_over |= status != 0;
	}
	return note_missing_passes(series, result) ? STATUS_FAILED : status;
}

/* If one fails, its counts are all that there is to show. */
static int warm_up(struct series *series, struct result *result)
{
	int status = 0;

	for (unsigned int i = 0; i < series->config->nr_warm_ups && !series->is_over; i++) {
		status = add_pass(series, result);
		series->is_over |= status != 0;
		if (series->is_over)
			return result_add_note(result, "stopped while warming up") ? STATUS_FAILED :
										     status;
		result_free(result);
		*result = (struct result){ 0 };
	}
	return status;
}

static int repeat(struct series *series, struct result *result)
{
	unsigned int nr_runs = 0, wanted = series->config->nr_repeats;
	int status = 0;

	while (!status && !series->is_over && nr_runs < wanted) {
		struct result run = { 0 };

		status = measure_once(series, &run);
		if (run.nr_passes && repeat_add(result, &run))
			status = STATUS_FAILED;
		nr_runs = result->elapsed_runs.nr;
		result_free(&run);
	}
	if (!nr_runs)
		return status;

	repeat_finish(result);
	if (nr_runs < wanted &&
	    result_add_notef(result, "stopped after run %u of %u", nr_runs, wanted))
		return STATUS_FAILED;
	return status;
}

int series_measure(struct series *series, struct result *result)
{
	int status = warm_up(series, result);

	if (series->is_over)
		return status;
	return series->config->nr_repeats ? repeat(series, result) : measure_once(series, result);
}

void series_close(struct series *series)
{
	if (series->count)
		count_close(series->count);
	series->count = NULL;
	regions_close(&series->regions);
}
