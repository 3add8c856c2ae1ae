// SPDX-License-Identifier: MIT
/* Each distinct chain of functions, as one text with semicolons. */
#include "base/hash.h"
#include "view/samples.h"
#include "view/stacks.h"

/* A stack without its addresses. */
struct chain {
	const struct chain *caller; /* &cut, or NULL, in the outermost frame */
	const struct function *function;
};

struct chains {
	GHashTable *set;
	const struct chain **by_stack;
};

static const struct chain cut = { .function = &(const struct function){ .name = CUT_NAME } };

static const struct column columns[NR_STACKS_COLUMNS] = {
	[STACKS_EVENT] = { "event", NULL, COLUMN_TEXT },
	[STACKS_PERCENT] = { "percent", "Self", COLUMN_PERCENT },
	[STACKS_SAMPLES] = { "samples", "Samples", COLUMN_COUNT },
	[STACKS_STACK] = { "stack", "Stack", COLUMN_TEXT },
};

static guint hash_chain(const void *chain)
{
	return hash_words(chain, sizeof(struct chain));
}

static gboolean same_chain(const void *one, const void *other)
{
	const struct chain *a = one, *b = other;

	return a->caller == b->caller && a->function == b->function;
}

/* A walk meets a caller before its callees. */
static struct key key_of_chain(void *data, const void *subject)
{
	const struct stack *stack = subject;
	struct chain chain = { stack->is_cut ? &cut : NULL, stack->location->function }, *kept;
	struct chains *chains = data;

	if (stack->caller)
		chain.caller = chains->by_stack[stack->caller->index];
	kept = g_hash_table_lookup(chains->set, &chain);
	if (!kept) {
		kept = g_memdup2(&chain, sizeof(chain));
		g_hash_table_add(chains->set, kept);
	}
	chains->by_stack[stack->index] = kept;
	return (struct key){ .what = kept };
}

/* Code with no name goes by its library's. */
static void append_frame(GString *text, const struct function *function)
{
	size_t start = text->len;

	if (g_str_equal(function->name, UNKNOWN_NAME) && *function->module->name != '[')
		g_string_append_printf(text, "[%s]", function->module->name);
	else if (g_str_equal(function->name, UNKNOWN_NAME))
		g_string_append(text, function->module->name);
	else
		g_string_append(text, function->name);
	g_strdelimit(text->str + start, ";", ':');
}

void stacks_spell(GString *text, const struct function *const *frames, size_t nr, bool is_cut)
{
	g_string_assign(text, is_cut ? CUT_NAME ";" : "");
	while (nr--) {
		append_frame(text, frames[nr]);
		g_string_append(text, nr ? ";" : "");
	}
}

static void spell_chain(GString *text, const struct chain *chain)
{
	const struct function *frames[STACKS_MAX_FRAMES];
	size_t nr = 0;

	for (; chain && nr < STACKS_MAX_FRAMES; chain = chain->caller)
		frames[nr++] = chain->function;
	stacks_spell(text, frames, nr, chain);
}

static void put_tree(struct table *table, const struct sample_tree *tree, struct chains *chains)
{
	g_autoptr(GPtrArray) sums = sample_tree_sum(tree, key_of_chain, chains);
	g_autoptr(GString) text = g_string_new(NULL);

	table_add_section(table, "Stacks of %s", tree->event->name);
	for (guint i = 0; i < sums->len; i++) {
		const struct sum *sum = sums->pdata[i];

		if (!sum->self.samples)
			continue;
		spell_chain(text, sum->key.what);
		table_put_text(table, tree->event->name);
		table_put_percent(table, sum->self.period, tree->all.period);
		table_put_whole(table, sum->self.samples);
		table_put_text(table, text->str);
	}
}

static struct table *finish_stacks(void *state)
{
	struct samples *samples = state;
	struct chains chains = { g_hash_table_new_full(hash_chain, same_chain, g_free, NULL),
				 g_new(const struct chain *, samples->recording->stacks->len) };
	struct table *table = table_new();

	table_add_columns(table, columns, NR_STACKS_COLUMNS);
	for (guint i = 0; i < MAX_EVENTS; i++)
		if (samples->trees[i])
			put_tree(table, samples->trees[i], &chains);
	samples_note_cuts(samples, &table->notes);
	g_hash_table_unref(chains.set);
	g_free(chains.by_stack);
	samples_free(samples);
	return table;
}

const struct view view_stacks = {
	.name = "stacks",
	.help = "each distinct call stack",
	.advice = NO_SAMPLES,
	.takes_event = true,
	.open = samples_open,
	.hear = samples_hear,
	.finish = finish_stacks,
};
