// SPDX-License-Identifier: MIT
/* Who allocated what, and what was never freed. */
#include <inttypes.h>

#include "base/compare.h"
#include "protocol/heap.h"
#include "model/sources.h"
#include "view/heap_site.h"
#include "view/key.h"
#include "view/view.h"

#define MAX_LABELS 5

struct account {
	struct key key;
	guint order;
	uint64_t allocations, allocated;
	uint64_t live, peak;
	uint64_t leaks, leaked;
	uint64_t kept; /* to the end by the runtime, for itself */
};

/* Where the blocks of one stack, or of one thread, go. */
struct charge {
	struct account *account;
	bool is_runtimes;
};

struct block {
	uint64_t size;
	struct charge charge;
};

struct heap {
	const struct recording *recording;
	const struct grouping *grouping;
	struct table *table;
	struct sources *sources;
	GStringChunk *texts;
	GHashTable *accounts;
	GArray *charges;	 /* by the stack's index */
	const struct part *part; /* that is being read */
	GHashTable *blocks;	 /* its live ones, by id */
	struct account all;
};

struct grouping {
	bool is_by_thread;
	key_maker *key_of; /* is given the heap */
	void (*put_labels)(struct table *table, const struct key *key);
	struct column labels[MAX_LABELS];
};

static struct key key_of_site(void *unused, const void *stack)
{
	return (struct key){ .what = heap_site(stack)->function };
}

/* A template of the system's that was not inlined has a frame, and its caller may be known. */
static struct key key_of_line(void *data, const void *subject)
{
	const struct location *site = heap_site(subject);
	const struct stack *stack = subject;
	struct heap *heap = data;
	struct source_line line = sources_find_own(heap->sources, site);

	while (stack->location != site)
		stack = stack->caller;
	for (int i = 0; i < HEAP_MAX_FRAMES && stack->caller && source_line_is_systems(&line);
	     i++) {
		struct source_line outer = sources_find_own(heap->sources, stack->caller->location);

		if (!outer.file)
			break;
		stack = stack->caller;
		line = outer;
	}
	return (struct key){ stack->location->function, line.file, line.number };
}

static struct key key_of_library(void *unused, const void *stack)
{
	return (struct key){ .what = heap_site(stack)->module };
}

static void put_library(struct table *table, const struct key *key)
{
	table_put_text(table, ((const struct module *)key->what)->name);
}

static struct key key_of_stack(void *data, const void *subject)
{
	struct heap *heap = data;
	g_autoptr(GString) text = g_string_new(NULL);
	const struct stack *stack = subject;
	bool is_cut = stack->is_cut;

	for (int i = 0; stack && i < HEAP_MAX_FRAMES; i++, stack = stack->caller) {
		g_string_prepend(text, i ? ";" : "");
		g_string_prepend(text, stack->location->function->name);
	}
	if (stack || is_cut)
		g_string_prepend(text, CUT_NAME ";");
	return (struct key){ .what = g_string_chunk_insert_const(heap->texts, text->str) };
}

static void put_stack(struct table *table, const struct key *key)
{
	table_put_text(table, key->what);
}

static const char *const grouping_names[] = { "function", "line", "library", "stack",
					      "thread",	  "rank", NULL };

/* In the order of their names. */
static const struct grouping groupings[] = {
	{ false,
	  key_of_site,
	  key_put_function,
	  { { "library", "Library", COLUMN_TEXT }, { "function", "Function", COLUMN_TEXT } } },
	{ false,
	  key_of_line,
	  key_put_line,
	  { { "file", NULL, COLUMN_TEXT },
	    { "line", NULL, COLUMN_ID },
	    { "source", "Line", COLUMN_TEXT },
	    { "library", "Library", COLUMN_TEXT },
	    { "function", "Function", COLUMN_TEXT } } },
	{ false, key_of_library, put_library, { { "library", "Library", COLUMN_TEXT } } },
	{ false, key_of_stack, put_stack, { { "stack", "Stack", COLUMN_TEXT } } },
	{ true,
	  key_of_subject,
	  key_put_thread,
	  { { "rank", "Rank", COLUMN_ID },
	    { "pid", "PID", COLUMN_ID },
	    { "tid", "TID", COLUMN_ID },
	    { "thread", "Thread", COLUMN_TEXT } } },
	{ true, key_of_rank, key_put_rank, { { "rank", "Rank", COLUMN_ID } } },
};

static const struct column amount_columns[] = {
	{ "leaked_bytes", "Leaked", COLUMN_COUNT },
	{ "leaked_blocks", "Leaks", COLUMN_COUNT },
	{ "allocated_bytes", "Allocated", COLUMN_COUNT },
	{ "allocations", "Blocks", COLUMN_COUNT },
	{ "peak_bytes", "Peak", COLUMN_COUNT },
	{ "runtime_bytes", NULL, COLUMN_COUNT },
};

static void *open_heap(const struct recording *recording, const struct view_options *options)
{
	struct heap *heap = g_new(struct heap, 1);
	struct table *table = table_new();

	*heap = (struct heap){
		.recording = recording,
		.grouping = &groupings[MAX(view_grouping(&view_heap, options), 0)],
		.table = table,
		.sources = sources_new(&table->notes),
		.texts = g_string_chunk_new(4096),
		.accounts = g_hash_table_new_full(key_hash, key_equal, g_free, NULL),
		.charges = g_array_new(false, true, sizeof(struct charge)),
		.blocks = g_hash_table_new_full(NULL, NULL, NULL, g_free),
	};
	return heap;
}

static struct account *account_of(struct heap *heap, const void *subject)
{
	struct key key = heap->grouping->key_of(heap, subject);
	struct account *account = g_hash_table_lookup(heap->accounts, &key);

	if (account)
		return account;
	account = g_new(struct account, 1);
	*account = (struct account){ key, .order = g_hash_table_size(heap->accounts) };
	g_hash_table_add(heap->accounts, account);
	return account;
}

static struct charge charge_of(struct heap *heap, const struct stack *stack,
			       const struct thread *thread)
{
	bool is_by_thread = heap->grouping->is_by_thread;
	struct charge *charge;

	if (stack->index >= heap->charges->len)
		g_array_set_size(heap->charges, stack->index + 1);
	charge = &g_array_index(heap->charges, struct charge, stack->index);
	if (!charge->account)
		charge->is_runtimes = heap_is_runtimes(stack);
	if (!charge->account || is_by_thread)
		charge->account = account_of(heap, is_by_thread ? (const void *)thread : stack);
	return *charge;
}

static void credit(struct account *account, uint64_t size)
{
	account->allocations++;
	account->allocated += size;
	account->live += size;
	account->peak = MAX(account->peak, account->live);
}

enum fate {
	FREED,
	KEPT,
	LEAKED
};

static void debit(struct account *account, uint64_t size, enum fate fate)
{
	account->live -= size;
	account->kept += fate == KEPT ? size : 0;
	account->leaked += fate == LEAKED ? size : 0;
	account->leaks += fate == LEAKED;
}

static void settle(struct heap *heap, const struct block *block, enum fate fate)
{
	debit(block->charge.account, block->size, fate);
	debit(&heap->all, block->size, fate);
}

static gboolean settle_survivor(void *id, void *value, void *heap)
{
	const struct block *block = value;

	settle(heap, block, block->charge.is_runtimes ? KEPT : LEAKED);
	return true;
}

static void end_part(struct heap *heap)
{
	g_hash_table_foreach_remove(heap->blocks, settle_survivor, heap);
}

static void hear_allocation(struct heap *heap, const struct thread *thread,
			    const struct pmu_record *record)
{
	const struct filter *filter = &heap->recording->filter;
	const struct stack *stack = part_stack(heap->part, record->fields[PMU_ALLOCATION_STACK]);
	struct block *block;

	if (!filter_passes_thread(filter, thread) || !filter_passes_time(filter, record->time_ns))
		return;
	block = g_new(struct block, 1);
	*block = (struct block){ record->fields[PMU_ALLOCATION_SIZE],
				 charge_of(heap, stack, thread) };
	credit(block->charge.account, block->size);
	credit(&heap->all, block->size);
	g_hash_table_insert(heap->blocks, (void *)heap->part->nr_allocations, block);
}

static void hear_free(struct heap *heap, const struct pmu_record *record)
{
	g_autofree void *block = NULL;

	if (g_hash_table_steal_extended(heap->blocks, (void *)record->fields[PMU_FREE_ALLOCATION],
					NULL, &block))
		settle(heap, block,
		       record->fields[PMU_FREE_CAUSE] == PMU_FREE_RUNTIME ? KEPT : FREED);
}

/* The filter chooses allocations.  A free counts whichever thread made it, and whenever. */
static void hear_heap(void *state, const struct track *track, const struct pmu_record *record)
{
	struct heap *heap = state;

	if (record->kind != PMU_RECORD_ALLOCATION && record->kind != PMU_RECORD_FREE)
		return;
	if (heap->part != track->thread->part)
		end_part(heap);
	heap->part = track->thread->part;
	if (record->kind == PMU_RECORD_ALLOCATION)
		hear_allocation(heap, track->thread, record);
	else
		hear_free(heap, record);
}

static int worst_first(const void *one, const void *other)
{
	const struct account *a = one, *b = other;
	int order = COMPARE(b->leaked, a->leaked);

	order = order ?: COMPARE(b->allocated, a->allocated);
	return order ?: COMPARE(a->order, b->order);
}

static void put_account(struct table *table, const struct heap *heap, const struct account *account)
{
	table_put_whole(table, account->leaked);
	table_put_whole(table, account->leaks);
	table_put_whole(table, account->allocated);
	table_put_whole(table, account->allocations);
	table_put_whole(table, account->peak);
	table_put_whole(table, account->kept);
	heap->grouping->put_labels(table, &account->key);
}

static void note_doubts(struct notes *notes, const struct heap *heap)
{
	const struct recording *recording = heap->recording;
	bool was_cut_short = recording->integrity != INTEGRITY_COMPLETE;

	for (guint i = 0; i < recording->parts->len; i++)
		was_cut_short |= ((const struct part *)recording->parts->pdata[i])->signal != 0;
	if (was_cut_short && heap->all.leaks)
		notes_add(notes, "the run was cut short, so blocks still in use count as leaked");
	if (heap->all.kept)
		notes_add(notes,
			  "the C and C++ libraries kept %" PRIu64
			  " bytes for themselves, which are not counted as leaked",
			  heap->all.kept);
}

static void free_heap(struct heap *heap)
{
	sources_free(heap->sources);
	g_string_chunk_free(heap->texts);
	g_hash_table_unref(heap->accounts);
	g_array_unref(heap->charges);
	g_hash_table_unref(heap->blocks);
	g_free(heap);
}

static struct table *finish_heap(void *state)
{
	struct heap *heap = state;
	const struct column *labels = heap->grouping->labels;
	struct table *table = heap->table;
	g_autoptr(GList) accounts = NULL;

	end_part(heap);
	accounts = g_list_sort(g_hash_table_get_keys(heap->accounts), worst_first);
	table_add_columns(table, amount_columns, G_N_ELEMENTS(amount_columns));
	for (size_t i = 0; i < MAX_LABELS && labels[i].key; i++)
		table_add_columns(table, &labels[i], 1);
	table_add_section(table,
			  "Heap, in bytes: %" PRIu64 " leaked, %" PRIu64 " allocated, %" PRIu64
			  " at the peak",
			  heap->all.leaked, heap->all.allocated, heap->all.peak);
	for (const GList *each = accounts; each; each = each->next)
		put_account(table, heap, each->data);
	note_doubts(&table->notes, heap);
	free_heap(heap);
	return table;
}

const struct view view_heap = {
	.name = "heap",
	.help = "what was allocated, and what leaked",
	.advice = "no allocations; pfmon record --heap records them",
	.groupings = grouping_names,
	.may_be_default = true,
	.hears_all = true,
	.open = open_heap,
	.hear = hear_heap,
	.finish = finish_heap,
};
