// SPDX-License-Identifier: MIT
/* The functions that were chosen for tracing, and could not be. */
#include "view/view.h"

struct left_out {
	struct table *table;
	GHashTable *functions; /* every rank names the same ones */
};

static const struct column columns[] = {
	{ "library", "Library", COLUMN_TEXT },
	{ "function", "Function", COLUMN_TEXT },
	{ "reason", "Why", COLUMN_TEXT },
};

static void *open_left_out(const struct recording *recording, const struct view_options *options)
{
	struct left_out *list = g_new(struct left_out, 1);

	*list = (struct left_out){ table_new(), g_hash_table_new(NULL, NULL) };
	table_add_columns(list->table, columns, G_N_ELEMENTS(columns));
	table_add_section(list->table, "Functions that are not traced");
	return list;
}

static void hear_left_out(void *state, const struct track *track, const struct pmu_record *record)
{
	const struct function *function;
	struct left_out *list = state;

	if (record->kind != PMU_RECORD_LEFT_OUT)
		return;
	function = part_function(track->thread->part, record->fields[PMU_CALL_FUNCTION]);
	if (!g_hash_table_add(list->functions, (void *)function))
		return;
	table_put_text(list->table, function->module->name);
	table_put_text(list->table, function->name);
	table_put_text(list->table, record->texts[0]);
}

static struct table *finish_left_out(void *state)
{
	g_autofree struct left_out *list = state;

	g_hash_table_unref(list->functions);
	return list->table;
}

const struct view view_left_out = {
	.name = "left-out",
	.help = "the functions that could not be traced, and why",
	.advice = "no function that pfmon record --calls had to leave out",
	.open = open_left_out,
	.hear = hear_left_out,
	.finish = finish_left_out,
};
