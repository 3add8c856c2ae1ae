// SPDX-License-Identifier: MIT
/* How often each traced function called each other. */
#include "view/traced/totals.h"
#include "view/view.h"

struct graph {
	struct call_totals *totals;
	const char *wanted;
};

static const struct column columns[] = {
	{ "calls", "Calls", COLUMN_COUNT },	 { "total_ns", "Total", COLUMN_NS },
	{ "self_ns", "Self", COLUMN_NS },	 { "caller", "Caller", COLUMN_TEXT },
	{ "caller_library", NULL, COLUMN_TEXT }, { "caller_id", NULL, COLUMN_ID },
	{ "callee", "Callee", COLUMN_TEXT },	 { "callee_library", NULL, COLUMN_TEXT },
	{ "callee_id", NULL, COLUMN_ID },
};

static void *open_graph(const struct recording *recording, const struct view_options *options)
{
	struct graph *graph = g_new(struct graph, 1);

	*graph = (struct graph){ call_totals_new(recording, CALLS_BY_CALLER), options->function };
	return graph;
}

static void hear_graph(void *graph, const struct track *track, const struct pmu_record *record)
{
	call_totals_hear(((struct graph *)graph)->totals, track, record);
}

/* Static functions may share a name and a library, but never an id. */
static void put_function(struct table *table, const struct function *function)
{
	table_put_text(table, function ? function->name : NULL);
	table_put_text(table, function ? function->module->name : NULL);
	if (function)
		table_put_id(table, function->index);
	else
		table_put_null(table);
}

static bool is_wanted(const struct call_total *row, const char *name)
{
	return row->calls && (view_wants_function(row->function, name) ||
			      (row->with && view_wants_function(row->with, name)));
}

static struct table *finish_graph(void *state)
{
	g_autofree struct graph *graph = state;
	struct call_totals *totals = graph->totals;
	struct table *table = table_new();

	call_totals_sort(totals, false);
	table_add_columns(table, columns, G_N_ELEMENTS(columns));
	table_add_section(table, "Traced calls, by their total time");
	for (guint i = 0; i < totals->rows->len; i++) {
		const struct call_total *row = totals->rows->pdata[i];

		if (!is_wanted(row, graph->wanted))
			continue;
		table_put_whole(table, row->calls);
		table_put_whole(table, row->total_ns);
		table_put_whole(table, row->self_ns);
		put_function(table, row->with);
		put_function(table, row->function);
	}
	call_totals_note(totals, &table->notes);
	call_totals_free(totals);
	return table;
}

const struct view view_graph = {
	.name = "graph",
	.help = "which traced function called which",
	.advice = NO_CALLS,
	.takes_function = true,
	.open = open_graph,
	.hear = hear_graph,
	.finish = finish_graph,
};
