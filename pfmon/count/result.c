// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/message.h"
#include "base/strings.h"
#include "count/result.h"
#include "count/session.h"

#define SWAP(a, b)                       \
	do {                             \
		typeof(a) swapped = (a); \
		(a) = (b);               \
		(b) = swapped;           \
	} while (0)

int result_describe_host(struct result *result)
{
	char model[256];

	identity_get(&result->identity);
	return session_check(pmu_cpu_name(model, sizeof(model))) ?:
		       string_copy(&result->cpu_model, model);
}

int result_add_note(struct result *result, const char *note)
{
	return note ? string_append(&result->note, "\n", note) : 0;
}

int result_add_notef(struct result *result, const char *format, ...)
{
	va_list args;
	char *note;
	int err;

	va_start(args, format);
	err = vasprintf(&note, format, args);
	va_end(args);
	if (err < 0)
		return fail_no_memory();
	err = result_add_note(result, note);
	free(note);
	return err;
}

bool results_have_same_shape(const struct result *a, const struct result *b)
{
	if (a->nr_rows != b->nr_rows || a->nr_metrics != b->nr_metrics)
		return false;
	for (size_t i = 0; i < a->nr_rows; i++)
		if (a->rows[i].where.cpu != b->rows[i].where.cpu)
			return false;
	for (size_t i = 0; i < a->nr_metrics; i++)
		if (strcmp(a->metrics[i].name, b->metrics[i].name) != 0)
			return false;
	return true;
}

static bool sat_out(enum pmu_status status, enum pmu_reason reason)
{
	return status == PMU_STATUS_UNAVAILABLE && reason == PMU_REASON_NEVER_RAN;
}

int result_merge_pass(struct result *result, struct result *pass)
{
	if (!results_have_same_shape(result, pass))
		return fail(-EAGAIN,
			    "the tasks, the CPUs or their free counters changed between passes");

	for (size_t i = 0; i < result->nr_rows; i++)
		if (sat_out(result->rows[i].count.status, result->rows[i].count.reason))
			SWAP(result->rows[i], pass->rows[i]);
	for (size_t i = 0; i < result->nr_metrics; i++)
		if (sat_out(result->metrics[i].status, result->metrics[i].reason))
			SWAP(result->metrics[i], pass->metrics[i]);
	result->exit_status = pass->exit_status;
	result->signal = pass->signal;
	result->elapsed_ns += pass->elapsed_ns;
	result->user_ns += pass->user_ns;
	result->system_ns += pass->system_ns;
	result->nr_passes++;
	return 0;
}

static void free_metric(struct result_metric *metric)
{
	place_free(&metric->where);
	free(metric->runs.values);
	free(metric->name);
	free(metric->group);
	free(metric->unit);
	free(metric->detail);
}

static void free_row(struct result_row *row)
{
	for (size_t i = 0; i < row->nr_shares; i++)
		free(row->shares[i].core_type);
	free(row->shares);
	place_free(&row->where);
	free(row->runs.values);
	free(row->detail);
	free(row->unit);
	free(row->event);
}

static void free_region(struct result_region *region)
{
	for (size_t i = 0; i < region->nr_rows; i++) {
		free_row(&region->totals[i]);
		free_row(&region->selves[i]);
	}
	free(region->totals);
	free(region->selves);
	free(region->name);
}

void result_free(struct result *result)
{
	for (size_t i = 0; i < result->nr_regions; i++)
		free_region(&result->regions[i]);
	free(result->regions);
	for (size_t i = 0; i < result->nr_rows; i++)
		free_row(&result->rows[i]);
	free(result->rows);
	for (size_t i = 0; i < result->nr_metrics; i++)
		free_metric(&result->metrics[i]);
	free(result->metrics);
	plans_free(result->plans);
	free(result->elapsed_runs.values);
	free(result->note);
	free(result->cpu_model);
}
