// SPDX-License-Identifier: MIT
#include "view/findings/inquiry.h"

/* Problems come first, and a cause before what follows from it. */
static void (*const rules[])(struct inquiry *inquiry) = {
	find_slow_rank,	    find_slow_thread, find_contention, find_remote_memory,
	find_uneven_region, find_hot_memory,  find_leak,       find_hot_code,
};

/* The tables that they read. */
static const struct {
	const struct view *view;
	const char *by;
} inputs[] = {
	{ .view = &view_imbalance }, { .view = &view_late_senders }, { .view = &view_sync },
	{ &view_sync, "site" },	     { .view = &view_mem },	     { .view = &view_heap },
	{ .view = &view_profile },   { .view = &view_functions },    { .view = &view_regions },
	{ &view_regions, "thread" },
};

#define NR_INPUTS G_N_ELEMENTS(inputs)

struct evidence {
	const struct filter *filter;
	struct view_options options[NR_INPUTS];
	void *states[NR_INPUTS];
	struct table *tables[NR_INPUTS];
};

struct table *findings_draw(table_finder *find, void *data)
{
	struct inquiry inquiry = { find, data, findings_table_new() };

	for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
		rules[i](&inquiry);
	return inquiry.findings;
}

static void *open_findings(const struct recording *recording, const struct view_options *options)
{
	struct evidence *evidence = g_new0(struct evidence, 1);

	evidence->filter = &recording->filter;
	for (size_t i = 0; i < NR_INPUTS; i++) {
		evidence->options[i] = *options;
		evidence->options[i].by = inputs[i].by;
		evidence->states[i] = inputs[i].view->open(recording, &evidence->options[i]);
	}
	return evidence;
}

static void hear_findings(void *state, const struct track *track, const struct pmu_record *record)
{
	struct evidence *evidence = state;
	bool passes = filter_passes_record(evidence->filter, track, record);

	for (size_t i = 0; i < NR_INPUTS; i++)
		if (passes || inputs[i].view->hears_all)
			inputs[i].view->hear(evidence->states[i], track, record);
}

static const struct table *find_input(void *data, const struct view *view, const char *by)
{
	const struct evidence *evidence = data;

	for (size_t i = 0; i < NR_INPUTS; i++)
		if (inputs[i].view == view && !g_strcmp0(inputs[i].by, by))
			return evidence->tables[i];
	return NULL;
}

static struct table *finish_findings(void *state)
{
	g_autofree struct evidence *evidence = state;
	struct table *table;

	for (size_t i = 0; i < NR_INPUTS; i++)
		evidence->tables[i] = inputs[i].view->finish(evidence->states[i]);
	table = findings_draw(find_input, evidence);
	for (size_t i = 0; i < NR_INPUTS; i++)
		table_free(evidence->tables[i]);
	return table;
}

const struct view view_findings = {
	.name = "findings",
	.help = "what stands out: slow threads and ranks, remote memory, hot code",
	.advice = "nothing that stands out; pfmon record --sync, --mpi, --mem and --heap show more",
	.hears_all = true,
	.open = open_findings,
	.hear = hear_findings,
	.finish = finish_findings,
};
