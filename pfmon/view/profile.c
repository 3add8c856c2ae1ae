// SPDX-License-Identifier: MIT
/* Where the samples fell. */
#include <inttypes.h>

#include "model/sources.h"
#include "view/counts.h"
#include "view/samples.h"

#define MAX_LABELS 5

/* What a row stands for, and the columns that say so. */
struct grouping {
	enum subject subject;
	key_maker *key_of;
	void (*put_labels)(struct table *table, const struct key *key);
	struct column labels[MAX_LABELS];
};

static struct key key_of_line(void *sources, const void *stack)
{
	const struct location *location = ((const struct stack *)stack)->location;
	struct source_line line = sources_find(sources, location);

	return (struct key){ location->function, line.file, line.number };
}

static struct key key_of_library(void *unused, const void *stack)
{
	return (struct key){ .what = ((const struct stack *)stack)->location->module };
}

static void put_library(struct table *table, const struct key *key)
{
	const struct module *module = key->what;

	table_put_text(table, module->name);
	table_put_text(table, module->path);
}

static void put_thread(struct table *table, const struct key *key)
{
	const struct thread *thread = key->what;

	key_put_thread(table, key);
	table_put_text(table, thread->part->host[PMU_HOST_NAME]);
}

static void put_cpu(struct table *table, const struct key *key)
{
	table_put_id(table, (intptr_t)key->what);
}

static const char *const grouping_names[] = { "function", "line", "library", "thread",
					      "cpu",	  "rank", NULL };

/* In the order of their names. */
static const struct grouping groupings[] = {
	{ SUBJECT_STACK,
	  key_of_function,
	  key_put_function,
	  { { "library", "Library", COLUMN_TEXT }, { "function", "Function", COLUMN_TEXT } } },
	{ SUBJECT_STACK,
	  key_of_line,
	  key_put_line,
	  { { "file", NULL, COLUMN_TEXT },
	    { "line", NULL, COLUMN_ID },
	    { "source", "Line", COLUMN_TEXT },
	    { "library", "Library", COLUMN_TEXT },
	    { "function", "Function", COLUMN_TEXT } } },
	{ SUBJECT_STACK,
	  key_of_library,
	  put_library,
	  { { "library", "Library", COLUMN_TEXT }, { "path", "Path", COLUMN_TEXT } } },
	{ SUBJECT_THREAD,
	  key_of_subject,
	  put_thread,
	  { { "rank", "Rank", COLUMN_ID },
	    { "pid", "PID", COLUMN_ID },
	    { "tid", "TID", COLUMN_ID },
	    { "thread", "Thread", COLUMN_TEXT },
	    { "host", NULL, COLUMN_TEXT } } },
	{ SUBJECT_CPU, key_of_subject, put_cpu, { { "cpu", "CPU", COLUMN_ID } } },
	{ SUBJECT_THREAD, key_of_rank, key_put_rank, { { "rank", "Rank", COLUMN_ID } } },
};

static const struct column weight_columns[] = {
	{ "event", NULL, COLUMN_TEXT },
	{ "percent", "Self", COLUMN_PERCENT },
	{ "samples", "Samples", COLUMN_COUNT },
	{ "period", NULL, COLUMN_COUNT },
	{ "total_percent", "Total", COLUMN_PERCENT },
	{ "total_samples", NULL, COLUMN_COUNT },
};

static const struct grouping *grouping_of(const struct view_options *options)
{
	return &groupings[MAX(view_grouping(&view_profile, options), 0)];
}

static void *open_profile(const struct recording *recording, const struct view_options *options)
{
	return samples_new(recording, options, grouping_of(options)->subject);
}

static GPtrArray *list_companions(const struct samples *samples)
{
	const GPtrArray *events = samples->recording->events;
	GPtrArray *companions = g_ptr_array_new();

	for (guint i = 0; i < events->len; i++) {
		for (guint tree = 0; tree < events->len; tree++) {
			if (samples->trees[tree] && samples->trees[tree]->has_companion[i]) {
				g_ptr_array_add(companions, events->pdata[i]);
				break;
			}
		}
	}
	return companions;
}

static void add_columns(struct table *table, const struct grouping *grouping,
			const GPtrArray *companions)
{
	table_add_columns(table, weight_columns, G_N_ELEMENTS(weight_columns));
	for (guint i = 0; i < companions->len; i++) {
		const struct event *event = companions->pdata[i];

		table_add_named_column(table, event->name, "", event->name,
				       count_column_type(event));
	}
	for (size_t i = 0; i < MAX_LABELS && grouping->labels[i].key; i++)
		table_add_columns(table, &grouping->labels[i], 1);
}

static void put_weights(struct table *table, const struct sample_tree *tree, const struct sum *sum)
{
	table_put_text(table, tree->event->name);
	table_put_percent(table, sum->self.period, tree->all.period);
	table_put_whole(table, sum->self.samples);
	table_put_whole(table, sum->self.period);
	if (tree->has_callers) {
		table_put_percent(table, sum->total.period, tree->all.period);
		table_put_whole(table, sum->total.samples);
	} else {
		table_put_null(table);
		table_put_null(table);
	}
}

static void put_companions(struct table *table, const struct sample_tree *tree,
			   const struct sum *sum, const GPtrArray *companions)
{
	for (guint i = 0; i < companions->len; i++) {
		const struct event *event = companions->pdata[i];

		if (tree->has_companion[event->index])
			table_put_count(table, event, companions_count(&sum->companions, event));
		else
			table_put_null(table);
	}
}

static void put_tree(struct table *table, const struct sample_tree *tree,
		     const struct grouping *grouping, const GPtrArray *companions,
		     struct sources *sources)
{
	g_autoptr(GPtrArray) sums = sample_tree_sum(tree, grouping->key_of, sources);

	table_add_section(table, "%" PRIu64 " sample%s of %s", tree->all.samples,
			  tree->all.samples == 1 ? "" : "s", tree->event->name);
	for (guint i = 0; i < sums->len; i++) {
		const struct sum *sum = sums->pdata[i];

		put_weights(table, tree, sum);
		put_companions(table, tree, sum, companions);
		grouping->put_labels(table, &sum->key);
	}
}

/* A sample has no status of its own, so that of the run's total speaks for it. */
static void note_inexact_totals(struct notes *notes, const struct part *part,
				const struct samples *samples, GPtrArray *companions)
{
	for (guint i = 0; i < part->totals->len; i++) {
		const struct total *total = &g_array_index(part->totals, struct total, i);

		if (total->count.status != PMU_STATUS_EXACT &&
		    (samples->trees[total->event->index] ||
		     g_ptr_array_find(companions, total->event, NULL)))
			notes_add(notes, "%s is %s over the run%s%s", total->event->name,
				  pmu_status_name(total->count.status), *total->detail ? ": " : "",
				  total->detail);
	}
}

static struct table *finish_profile(void *state)
{
	struct samples *samples = state;
	const GPtrArray *parts = samples->recording->parts;
	const struct grouping *grouping = grouping_of(samples->options);
	g_autoptr(GPtrArray) companions = list_companions(samples);
	struct table *table = table_new();
	struct sources *sources = sources_new(&table->notes);

	add_columns(table, grouping, companions);
	samples_note_cuts(samples, &table->notes);
	for (guint i = 0; i < parts->len; i++)
		note_inexact_totals(&table->notes, parts->pdata[i], samples, companions);
	for (guint i = 0; i < MAX_EVENTS; i++)
		if (samples->trees[i])
			put_tree(table, samples->trees[i], grouping, companions, sources);
	sources_free(sources);
	samples_free(samples);
	return table;
}

const struct view view_profile = {
	.name = "profile",
	.help = "where the samples fell",
	.advice = NO_SAMPLES,
	.groupings = grouping_names,
	.takes_event = true,
	.may_be_default = true,
	.open = open_profile,
	.hear = samples_hear,
	.finish = finish_profile,
};
