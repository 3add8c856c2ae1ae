// SPDX-License-Identifier: MIT
/* The callers and the callees of each function, from the samples' stacks. */
#include "view/samples.h"

struct direction {
	const char *title;
	key_maker *key_of; /* gives a function, with the one at the other end or NULL */
	struct column others[2];
};

/* Calls the outermost frame of a stack that was cut short. */
static const struct function cut = { .module = &(const struct module){ .name = "" },
				     .name = CUT_NAME };

static struct key key_of_caller(void *unused, const void *subject)
{
	const struct stack *stack = subject;
	struct key key = key_of_function(NULL, stack);

	if (stack->caller)
		key.with = stack->caller->location->function;
	else if (stack->is_cut)
		key.with = &cut;
	return key;
}

static struct key key_of_callee(void *unused, const void *stack)
{
	struct key call = key_of_caller(NULL, stack);

	return (struct key){ call.with, .with = call.what };
}

static const struct direction callers = {
	"Callers",
	key_of_caller,
	{ { "caller_library", "Library", COLUMN_TEXT }, { "caller", "Caller", COLUMN_TEXT } },
};

static const struct direction callees = {
	"Callees",
	key_of_callee,
	{ { "callee_library", "Library", COLUMN_TEXT }, { "callee", "Callee", COLUMN_TEXT } },
};

static const struct column columns[] = {
	{ "event", NULL, COLUMN_TEXT },
	{ "library", NULL, COLUMN_TEXT },
	{ "function", NULL, COLUMN_TEXT },
	{ "total_percent", "Total", COLUMN_PERCENT },
	{ "total_samples", "Samples", COLUMN_COUNT },
	{ "percent", "Self", COLUMN_PERCENT },
	{ "samples", NULL, COLUMN_COUNT },
};

/* Maps each function to a list of its calls, the heaviest first. */
static GHashTable *group_calls(GPtrArray *calls)
{
	GHashTable *groups = g_hash_table_new_full(NULL, NULL, NULL,
						   (GDestroyNotify)g_ptr_array_unref);

	g_ptr_array_sort(calls, sums_by_total);
	for (guint i = 0; i < calls->len; i++) {
		struct sum *call = calls->pdata[i];

		if (!call->key.with)
			continue;
		if (!g_hash_table_contains(groups, call->key.what))
			g_hash_table_insert(groups, (void *)call->key.what, g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(groups, call->key.what), call);
	}
	return groups;
}

static void put_call(struct table *table, const struct sample_tree *tree, const struct sum *call)
{
	const struct function *function = call->key.what, *other = call->key.with;

	table_put_text(table, tree->event->name);
	table_put_text(table, function->module->name);
	table_put_text(table, function->name);
	table_put_percent(table, call->total.period, tree->all.period);
	table_put_whole(table, call->total.samples);
	table_put_percent(table, call->self.period, tree->all.period);
	table_put_whole(table, call->self.samples);
	table_put_text(table, other->module->name);
	table_put_text(table, other->name);
}

static void put_tree(struct table *table, const struct sample_tree *tree,
		     const struct direction *direction, const char *wanted)
{
	g_autoptr(GPtrArray) functions = sample_tree_sum(tree, key_of_function, NULL);
	g_autoptr(GPtrArray) calls = sample_tree_sum(tree, direction->key_of, NULL);
	g_autoptr(GHashTable) groups = group_calls(calls);
	double percent = 100 / (double)tree->all.period;

	g_ptr_array_sort(functions, sums_by_total);
	for (guint i = 0; i < functions->len; i++) {
		const struct sum *sum = functions->pdata[i];
		const struct function *function = sum->key.what;
		const GPtrArray *group = g_hash_table_lookup(groups, function);

		if (!group || !view_wants_function(function, wanted))
			continue;
		table_add_section(table, "%s of %s in %s: %.2f%% of %s, self %.2f%%",
				  direction->title, function->name, function->module->name,
				  (double)sum->total.period * percent, tree->event->name,
				  (double)sum->self.period * percent);
		for (guint call = 0; call < group->len; call++)
			put_call(table, tree, group->pdata[call]);
	}
}

static struct table *finish(struct samples *samples, const struct direction *direction)
{
	struct table *table = table_new();

	table_add_columns(table, columns, G_N_ELEMENTS(columns));
	table_add_columns(table, direction->others, G_N_ELEMENTS(direction->others));
	for (guint i = 0; i < MAX_EVENTS; i++)
		if (samples->trees[i])
			put_tree(table, samples->trees[i], direction, samples->options->function);
	samples_note_cuts(samples, &table->notes);
	samples_free(samples);
	return table;
}

static struct table *finish_callers(void *samples)
{
	return finish(samples, &callers);
}

static struct table *finish_callees(void *samples)
{
	return finish(samples, &callees);
}

#define NO_STACKS "no call stacks; pfmon record -g records them"

const struct view view_callers = {
	.name = "callers",
	.help = "who called each function",
	.advice = NO_STACKS,
	.takes_event = true,
	.takes_function = true,
	.open = samples_open,
	.hear = samples_hear,
	.finish = finish_callers,
};

const struct view view_callees = {
	.name = "callees",
	.help = "what each function called",
	.advice = NO_STACKS,
	.takes_event = true,
	.takes_function = true,
	.open = samples_open,
	.hear = samples_hear,
	.finish = finish_callees,
};
