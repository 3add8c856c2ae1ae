// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "base/strings.h"
#include "cmd/measure.h"
#include "count/series.h"
#include "count/strict.h"
#include "format/output.h"
#include "format/ranked.h"
#include "format/text_plan.h"

#define PIPED_INPUT \
	"standard input is a pipe, so later runs miss what the first reads; redirect it from a file"

struct measurement {
	const struct request *request;
	struct series series;
	struct output output;
	struct style style;
	struct plan *plans;
	const char *warning;
	char *objection; /* the first that --strict has */
	char *cpu_model;
	struct result result;
};

/* A format for programs must reach them alone, and so carries what else there is to say. */
static bool may_use_standard_error(const struct measurement *measurement)
{
	return !measurement->request->format->is_for_programs ||
	       !output_shares_standard_error(&measurement->output);
}

static void say(const struct measurement *measurement, const char *text)
{
	if (text && may_use_standard_error(measurement))
		message("%s", text);
}

static void say_note(const struct measurement *measurement, const char *note)
{
	for (char *rest = note ? strdupa(note) : NULL; rest;)
		say(measurement, strsep(&rest, "\n"));
}

static int put_on_record(const struct measurement *measurement, struct result *result,
			 const char *text)
{
	if (!measurement->request->format->is_for_programs)
		return 0;
	return result_add_note(result, text);
}

static int show_plans(struct measurement *measurement)
{
	struct pmu_session *session = count_session(measurement->series.count);
	int err = plans_read(&measurement->plans, session, &measurement->request->config);

	if (err || !may_use_standard_error(measurement))
		return err;
	for (const struct plan *plan = measurement->plans; plan; plan = plan->next)
		text_plan_print_as_comment(stderr, plan);
	return 0;
}

static int announce(struct measurement *measurement)
{
	const struct count_config *config = &measurement->request->config;
	bool reruns = measurement->series.nr_passes > 1 || config->nr_repeats > 1 ||
		      config->nr_warm_ups;

	if (reruns && measurement->series.input.is_piped)
		measurement->warning = PIPED_INPUT;
	say(measurement, measurement->warning);
	return measurement->request->verbose ? show_plans(measurement) : 0;
}

static int judge(struct measurement *measurement, struct result *result)
{
	if (!measurement->request->config.strict || measurement->objection)
		return 0;
	if (strict_find_objection(&measurement->objection, result))
		return -ENOMEM;
	say(measurement, measurement->objection);
	return put_on_record(measurement, result, measurement->objection);
}

/* Naming the CPU takes time, so it is done once, and only for formats that show it. */
static int describe_host(struct measurement *measurement, struct result *result)
{
	if (!measurement->request->format->shows_host && !measurement->request->style.header)
		return 0;
	if (!measurement->cpu_model)
		return result_describe_host(result) ?:
			       string_copy(&measurement->cpu_model, result->cpu_model);

	identity_get(&result->identity);
	return string_copy(&result->cpu_model, measurement->cpu_model);
}

static int print(struct result *result, void *data)
{
	struct measurement *measurement = data;
	const struct request *request = measurement->request;

	if (request->format->omits_note && !result->is_ongoing)
		say_note(measurement, result->note);
	if (put_on_record(measurement, result, measurement->warning) ||
	    describe_host(measurement, result) || judge(measurement, result))
		return -ENOMEM;
	result->plans = measurement->plans;
	measurement->plans = NULL;
	result->config = &request->config;
	if (ranked_print(&measurement->output, request->format, result, measurement->style))
		return -ENOMEM;
	measurement->style.continues = true;

	/* Whoever reads intervals wants each at once, and with no reader counting is in vain. */
	return output_flush(&measurement->output);
}

static int report(struct measurement *measurement)
{
	if (print(&measurement->result, measurement))
		return STATUS_FAILED;
	return measurement->objection ? STATUS_INEXACT : measurement->result.exit_status;
}

/* The passes that were made are worth printing, even if a later one could not be. */
static int run(struct measurement *measurement)
{
	int failure, status;

	if (announce(measurement))
		return STATUS_FAILED;
	measurement->series.reader = (struct interval_reader){ print, measurement };
	failure = series_measure(&measurement->series, &measurement->result);
	status = measurement->result.nr_passes ? report(measurement) : STATUS_FAILED;
	return failure ?: status;
}

int measure_usual_fd(const struct request *request)
{
	const struct count_config *config = &request->config;

	return config->command && !config->silence_command ? STDERR_FILENO : STDOUT_FILENO;
}

static int run_with_output(struct measurement *measurement)
{
	const struct request *request = measurement->request;
	int status;

	if (request_open_output(request, &measurement->output, measure_usual_fd(request)))
		return STATUS_FAILED;
	measurement->style = request->style;
	measurement->style.continues = request->append && output_has_content(&measurement->output);
	status = run(measurement);
	return output_close(&measurement->output) ? STATUS_FAILED : status;
}

int measure(const struct request *request)
{
	struct measurement measurement = { .request = request };
	const struct count_config *config = &request->config;
	int status;

	/* Later, the number might be that of one of pfmon's own descriptors. */
	if (request->log_fd && !request->outfile && fcntl(request->log_fd, F_GETFD) < 0)
		return fail(STATUS_FAILED, "cannot write to descriptor %d: %m", request->log_fd);
	/* Counters first, so that a misspelt event does not wipe out earlier results. */
	if (series_open(&measurement.series, config))
		return STATUS_FAILED;
	if (config->strict && strict_check_plan(count_session(measurement.series.count), config))
		status = STATUS_INEXACT;
	else
		status = run_with_output(&measurement);
	series_close(&measurement.series);
	plans_free(measurement.plans);
	result_free(&measurement.result);
	free(measurement.objection);
	free(measurement.cpu_model);
	return status;
}
