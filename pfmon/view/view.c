// SPDX-License-Identifier: MIT
#include "view/view.h"

const struct view *const views[] = {
	&view_profile,
	&view_callers,
	&view_callees,
	&view_stacks,
	&view_functions,
	&view_sync,
	&view_regions,
	&view_marks,
	&view_mpi,
	&view_messages,
	&view_sizes,
	&view_late_senders,
	&view_imbalance,
	&view_graph,
	&view_dependencies,
	&view_paths,
	&view_trace,
	&view_left_out,
	&view_mem,
	&view_heap,
	&view_findings,
	&view_summary,
	NULL,
};

int view_grouping(const struct view *view, const struct view_options *options)
{
	for (int i = 0; options->by && view->groupings && view->groupings[i]; i++)
		if (g_str_equal(view->groupings[i], options->by))
			return i;
	return options->by ? -1 : 0;
}

static void explain_emptiness(struct table *table, const struct view *view,
			      const struct recording *recording, const struct view_options *options)
{
	bool is_narrowed = filter_is_set(&recording->filter) || options->function;

	notes_add(&table->notes, "%sthe recording has %s",
		  is_narrowed ? "nothing matches the options, or " : "", view->advice);
}

struct table *view_finish(const struct view *view, void *state, const struct recording *recording,
			  const struct view_options *options)
{
	struct table *table = view->finish(state);

	if (!table_nr_rows(table) && !table->explains_emptiness)
		explain_emptiness(table, view, recording, options);
	return table;
}

void views_run(struct recording *recording, const struct view_options *options,
	       const struct view *const *chosen, struct table **tables, size_t nr)
{
	g_autofree struct listener *listeners = g_new(struct listener, nr);

	for (size_t i = 0; i < nr; i++)
		listeners[i] = (struct listener){ chosen[i]->hear,
						  chosen[i]->open(recording, options),
						  chosen[i]->hears_all };
	recording_read(recording, listeners, nr);
	for (size_t i = 0; i < nr; i++)
		tables[i] = view_finish(chosen[i], listeners[i].data, recording, options);
}
