// SPDX-License-Identifier: MIT
/* Each distinct chain of traced calls, in the shape of the view of stacks. */
#include "view/stacks.h"
#include "view/traced/totals.h"
#include "view/view.h"

static const struct column columns[NR_STACKS_COLUMNS] = {
	[STACKS_EVENT] = { "calls", "Calls", COLUMN_COUNT },
	[STACKS_PERCENT] = { "total_ns", "Total", COLUMN_NS },
	[STACKS_SAMPLES] = { "self_ns", "Self", COLUMN_NS },
	[STACKS_STACK] = { "stack", "Stack", COLUMN_TEXT },
};

static void *open_paths(const struct recording *recording, const struct view_options *options)
{
	return call_totals_new(recording, CALLS_BY_PATH);
}

static void spell_path(GString *text, const struct call_total *row)
{
	const struct function *frames[STACKS_MAX_FRAMES];
	size_t nr = 0;

	for (; row && nr < STACKS_MAX_FRAMES; row = row->with)
		frames[nr++] = row->function;
	stacks_spell(text, frames, nr, row);
}

/* Those that are deeper than a stack is spelled would each take the greatest length. */
static void fold_deep_paths(const GPtrArray *rows)
{
	struct call_total **deepest = g_new(struct call_total *, rows->len);
	guint *depths = g_new(guint, rows->len);

	for (guint i = 0; i < rows->len; i++) {
		struct call_total *row = rows->pdata[i];
		const struct call_total *caller = row->with;

		depths[i] = caller ? depths[caller->index] + 1 : 1;
		deepest[i] = row;
		if (!caller || depths[i] <= STACKS_MAX_FRAMES)
			continue;
		deepest[i] = deepest[caller->index];
		deepest[i]->self_ns += row->self_ns;
		row->calls = 0;
	}
	g_free(depths);
	g_free(deepest);
}

static struct table *finish_paths(void *state)
{
	g_autoptr(GString) text = g_string_new(NULL);
	struct call_totals *totals = state;
	struct table *table = table_new();

	fold_deep_paths(totals->rows);
	call_totals_sort(totals, true);
	table_add_columns(table, columns, NR_STACKS_COLUMNS);
	table_add_section(table, "Chains of traced calls, by their own time");
	for (guint i = 0; i < totals->rows->len; i++) {
		const struct call_total *row = totals->rows->pdata[i];

		if (!row->calls)
			continue;
		spell_path(text, row);
		table_put_whole(table, row->calls);
		table_put_whole(table, row->total_ns);
		table_put_whole(table, row->self_ns);
		table_put_text(table, text->str);
	}
	call_totals_note(totals, &table->notes);
	call_totals_free(totals);
	return table;
}

const struct view view_paths = {
	.name = "paths",
	.help = "each distinct chain of traced calls",
	.advice = NO_CALLS,
	.open = open_paths,
	.hear = call_totals_hear,
	.finish = finish_paths,
};
