// SPDX-License-Identifier: MIT
/*
 * A live block is on the account of the innermost open call that began before it, in
 * the thread that allocated it.  A call that returns hands its account to its caller.
 */
#include "base/compare.h"
#include "base/hash.h"
#include "base/search.h"
#include "model/sources.h"
#include "view/heap_site.h"
#include "view/traced/label.h"
#include "view/traced/memory.h"

struct process {
	const struct part *part;
	int64_t pid;
	uint64_t bytes;
};

struct account {
	uint64_t first_block;
	GHashTable *leaks; /* by origin; NULL while there are none */
};

struct block {
	uint64_t id;
	uint64_t size;
	struct process *process;
	const struct track *track;
	const char *origin; /* NULL if it is on no account, like the C library's own */
};

struct memory {
	enum leaks_by by;
	const struct part *part; /* to which the blocks' ids belong */
	GHashTable *blocks;
	GHashTable *processes;
	GPtrArray *accounts; /* by track: a GArray, the outermost first */
	GArray *leaks;

	GHashTable *sites; /* by location */
	GStringChunk *texts;
	struct sources *sources;
	struct labels *labels;
};

static guint hash_process(const void *process)
{
	return hash_words(process, offsetof(struct process, bytes));
}

static gboolean same_process(const void *one, const void *other)
{
	const struct process *a = one, *b = other;

	return a->part == b->part && a->pid == b->pid;
}

static void free_accounts(void *accounts)
{
	if (accounts)
		g_array_unref(accounts);
}

struct memory *memory_new(enum leaks_by by, struct notes *notes)
{
	struct memory *memory = g_new(struct memory, 1);

	*memory = (struct memory){
		.by = by,
		.blocks = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
		.processes = g_hash_table_new_full(hash_process, same_process, g_free, NULL),
		.accounts = g_ptr_array_new_with_free_func(free_accounts),
		.leaks = g_array_new(false, false, sizeof(struct leak)),
		.sites = g_hash_table_new(NULL, NULL),
		.texts = g_string_chunk_new(4096),
		.sources = sources_new(notes),
		.labels = labels_new(),
	};
	return memory;
}

void memory_free(struct memory *memory)
{
	g_hash_table_unref(memory->blocks);
	g_hash_table_unref(memory->processes);
	g_ptr_array_unref(memory->accounts);
	g_array_unref(memory->leaks);
	g_hash_table_unref(memory->sites);
	g_string_chunk_free(memory->texts);
	sources_free(memory->sources);
	labels_free(memory->labels);
	g_free(memory);
}

static struct process *process_of(struct memory *memory, const struct thread *thread)
{
	struct process key = { thread->part, .pid = thread->pid };
	struct process *process = g_hash_table_lookup(memory->processes, &key);

	if (!process) {
		process = g_memdup2(&key, sizeof(key));
		g_hash_table_add(memory->processes, process);
	}
	return process;
}

/* Never an address, so that two builds' traces compare. */
static char *spell_site(struct memory *memory, const struct location *location)
{
	const char *function = label_of_function(memory->labels, location->function);
	struct source_line source = sources_find_own(memory->sources, location);

	if (source.file)
		return g_strdup_printf("at %s, %s:%u", function, basename(source.file),
				       source.number);
	return g_strdup_printf("at %s, %s", function, location->module->name);
}

static const char *site_of(struct memory *memory, const struct location *location)
{
	char *site = g_hash_table_lookup(memory->sites, location);
	g_autofree char *text = NULL;

	if (site)
		return site;
	text = spell_site(memory, location);
	site = g_string_chunk_insert_const(memory->texts, text);
	g_hash_table_insert(memory->sites, (void *)location, site);
	return site;
}

static GArray *accounts_of(struct memory *memory, const struct track *track)
{
	void **slot = track_slot(memory->accounts, track);

	if (!*slot)
		*slot = g_array_new(false, false, sizeof(struct account));
	return *slot;
}

/* NULL if no call that was open at its allocation still is. */
static struct account *account_of(struct memory *memory, const struct block *block)
{
	GArray *accounts = accounts_of(memory, block->track);
	struct account *all = (void *)accounts->data;
	size_t nr = COUNT_LEADING(account, all, accounts->len, account->first_block <= block->id);

	return nr ? &all[nr - 1] : NULL;
}

/* To take some off, add their negatives. */
static void book(struct account *account, struct leak more)
{
	struct leak *leak;

	if (!account)
		return;
	if (!account->leaks)
		account->leaks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	leak = g_hash_table_lookup(account->leaks, more.origin);
	if (!leak) {
		leak = g_new0(struct leak, 1);
		leak->origin = more.origin;
		g_hash_table_insert(account->leaks, (void *)more.origin, leak);
	}
	leak->bytes += more.bytes;
	leak->blocks += more.blocks;
	if (!leak->blocks)
		g_hash_table_remove(account->leaks, more.origin);
}

static void book_block(struct memory *memory, const struct block *block, int sign)
{
	block->process->bytes += sign * block->size;
	if (block->origin)
		book(account_of(memory, block),
		     (struct leak){ block->origin, sign, sign * block->size });
}

static void allocate(struct memory *memory, const struct track *track,
		     const struct pmu_record *record)
{
	const struct part *part = track->thread->part;
	const struct stack *stack = part_stack(part, record->fields[PMU_ALLOCATION_STACK]);
	struct block *block = g_new(struct block, 1);

	if (part != memory->part)
		g_hash_table_remove_all(memory->blocks);
	memory->part = part;
	*block = (struct block){ part->nr_allocations, record->fields[PMU_ALLOCATION_SIZE],
				 process_of(memory, track->thread), .track = track };
	if (memory->by != LEAKS_IGNORED && !heap_is_runtimes(stack))
		block->origin = site_of(memory, heap_site(stack));
	g_hash_table_add(memory->blocks, block);
	book_block(memory, block, 1);
}

static struct block *find_block(struct memory *memory, const struct part *part, uint64_t id)
{
	return part == memory->part ? g_hash_table_lookup(memory->blocks, &id) : NULL;
}

static void release(struct memory *memory, const struct part *part, uint64_t id)
{
	struct block *block = find_block(memory, part, id);

	if (!block)
		return;
	book_block(memory, block, -1);
	g_hash_table_remove(memory->blocks, block);
}

static void learn_type(struct memory *memory, const struct part *part,
		       const struct pmu_record *record)
{
	struct block *block = find_block(memory, part, record->fields[PMU_INSTANCE_BLOCK]);

	if (!block)
		return;
	book_block(memory, block, -1);
	block->origin = part_name(part, record->fields[PMU_INSTANCE_CLASS])->text;
	book_block(memory, block, 1);
}

void memory_hear(void *data, const struct track *track, const struct pmu_record *record)
{
	struct memory *memory = data;

	if (record->kind == PMU_RECORD_ALLOCATION)
		allocate(memory, track, record);
	else if (record->kind == PMU_RECORD_FREE)
		release(memory, track->thread->part, record->fields[PMU_FREE_ALLOCATION]);
	else if (record->kind == PMU_RECORD_INSTANCE && memory->by == LEAKS_BY_TYPE)
		learn_type(memory, track->thread->part, record);
}

bool memory_was_heard(const struct memory *memory)
{
	return memory->part;
}

uint64_t memory_total(struct memory *memory, const struct thread *thread)
{
	return process_of(memory, thread)->bytes;
}

void memory_enter(struct memory *memory, const struct track *track)
{
	struct account account = { .first_block = track->thread->part->nr_allocations + 1 };

	g_array_append_val(accounts_of(memory, track), account);
}

static int by_size(const void *one, const void *other)
{
	const struct leak *a = one, *b = other;

	return COMPARE(b->bytes, a->bytes) ?: strcmp(a->origin, b->origin);
}

const GArray *memory_leave(struct memory *memory, const struct track *track)
{
	GArray *accounts = accounts_of(memory, track);
	struct account *account = &g_array_index(accounts, struct account, accounts->len - 1);
	GHashTableIter iter;
	struct leak *leak;

	g_array_set_size(memory->leaks, 0);
	if (account->leaks) {
		g_hash_table_iter_init(&iter, account->leaks);
		while (g_hash_table_iter_next(&iter, NULL, (void **)&leak)) {
			g_array_append_val(memory->leaks, *leak);
			book(accounts->len > 1 ? account - 1 : NULL, *leak);
		}
		g_hash_table_unref(account->leaks);
		g_array_sort(memory->leaks, by_size);
	}
	g_array_set_size(accounts, accounts->len - 1);
	return memory->leaks;
}
