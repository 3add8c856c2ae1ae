// SPDX-License-Identifier: MIT
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/message.h"
#include "count/repeat.h"

static double real_of(struct quantity quantity)
{
	return quantity.kind == QUANTITY_WHOLE ? (double)quantity.whole : quantity.real;
}

static int add_value(struct runs *runs, struct quantity value)
{
	if (array_make_room(&runs->values, runs->nr, sizeof(value)))
		return -ENOMEM;
	runs->values[runs->nr++] = value;
	return 0;
}

static void take_detail(char **detail, char **worse)
{
	free(*detail);
	*detail = *worse;
	*worse = NULL;
}

static void add_shares(struct result_row *sum, const struct result_row *row)
{
	for (size_t i = 0; i < sum->nr_shares && i < row->nr_shares; i++) {
		sum->shares[i].value.whole += row->shares[i].value.whole;
		sum->shares[i].value.real += row->shares[i].value.real;
	}
}

/* The mean is as good as the worst run. */
static void add_row(struct result_row *sum, struct result_row *row)
{
	sum->count.raw += row->count.raw;
	sum->count.enabled_ns += row->count.enabled_ns;
	sum->count.running_ns += row->count.running_ns;
	sum->coverage += row->coverage;
	add_shares(sum, row);
	if (row->count.status > sum->count.status) {
		sum->count.status = row->count.status;
		sum->count.reason = row->count.reason;
		take_detail(&sum->detail, &row->detail);
	}
}

static void add_metric(struct result_metric *sum, struct result_metric *metric)
{
	if (metric->status > sum->status) {
		sum->status = metric->status;
		sum->reason = metric->reason;
		take_detail(&sum->detail, &metric->detail);
	}
}

static int keep_values(struct result *sum, const struct result *run)
{
	int err = add_value(&sum->elapsed_runs,
			    (struct quantity){ QUANTITY_WHOLE, .whole = run->elapsed_ns });

	for (size_t i = 0; !err && i < run->nr_rows; i++)
		err = add_value(&sum->rows[i].runs, run->rows[i].value);
	for (size_t i = 0; !err && i < run->nr_metrics; i++)
		err = add_value(&sum->metrics[i].runs, run->metrics[i].value);
	return err;
}

int repeat_add(struct result *sum, struct result *run)
{
	if (!sum->nr_passes) {
		*sum = *run;
		*run = (struct result){ 0 };
		return keep_values(sum, sum);
	}
	sum->exit_status = run->exit_status;
	sum->signal = run->signal;
	if (!results_have_same_shape(sum, run))
		return fail(-EAGAIN,
			    "run %zu had other tasks or CPUs than the first, so its rows do not "
			    "add up; try --aggregate-results",
			    sum->elapsed_runs.nr + 1);

	sum->user_ns += run->user_ns;
	sum->system_ns += run->system_ns;
	for (size_t i = 0; i < run->nr_rows; i++)
		add_row(&sum->rows[i], &run->rows[i]);
	for (size_t i = 0; i < run->nr_metrics; i++)
		add_metric(&sum->metrics[i], &run->metrics[i]);
	return keep_values(sum, run);
}

static uint64_t divide(unsigned __int128 sum, size_t nr)
{
	return (uint64_t)((sum + nr / 2) / nr);
}

/* Also sets the spread.  If any run has no value, neither has the mean. */
static struct quantity mean_of(struct runs *runs)
{
	struct quantity mean = runs->values[0];
	double nr = (double)runs->nr, squares = 0;
	unsigned __int128 whole = 0;

	assert(runs->nr);
	mean.real = 0;
	for (size_t i = 0; i < runs->nr; i++) {
		if (runs->values[i].kind == QUANTITY_NONE)
			return runs->values[i];
		whole += runs->values[i].whole;
		mean.real += real_of(runs->values[i]) / nr;
	}
	mean.whole = divide(whole, runs->nr);

	for (size_t i = 0; mean.real != 0 && i < runs->nr; i++) {
		double deviation = real_of(runs->values[i]) / mean.real - 1;

		squares += deviation * deviation;
	}
	runs->spread = runs->nr > 1 ? __builtin_sqrt(squares / (nr - 1) / nr) : 0;
	return mean;
}

static void finish_row(struct result_row *row, size_t nr)
{
	row->value = mean_of(&row->runs);
	row->count.raw = divide(row->count.raw, nr);
	row->count.enabled_ns = divide(row->count.enabled_ns, nr);
	row->count.running_ns = divide(row->count.running_ns, nr);
	row->coverage /= (double)nr;
	for (size_t i = 0; i < row->nr_shares; i++) {
		row->shares[i].value.whole = divide(row->shares[i].value.whole, nr);
		row->shares[i].value.real /= (double)nr;
	}
}

void repeat_finish(struct result *sum)
{
	size_t nr = sum->elapsed_runs.nr;

	sum->elapsed_ns = mean_of(&sum->elapsed_runs).whole;
	sum->user_ns = divide(sum->user_ns, nr);
	sum->system_ns = divide(sum->system_ns, nr);
	for (size_t i = 0; i < sum->nr_rows; i++)
		finish_row(&sum->rows[i], nr);
	for (size_t i = 0; i < sum->nr_metrics; i++)
		sum->metrics[i].value = mean_of(&sum->metrics[i].runs);
}
