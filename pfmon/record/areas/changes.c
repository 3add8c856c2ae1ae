// SPDX-License-Identifier: MIT
/*
 * Most blocks are allocated and freed between two sampled accesses.  So each free is paired
 * with its allocation, and when both are due at once, neither has to touch a tree.
 */
#include "base/hash.h"
#include "record/areas/changes.h"

#define FIRST_ROOM  1024
#define RECENT_BITS 14

struct entry {
	struct change change;
	uint64_t freed_by; /* the number of a later entry; or 0 */
};

/* Entries are numbered from 1, and lie in a ring. */
struct changes {
	struct entry *entries;
	size_t room; /* a power of two */
	uint64_t first;
	uint64_t end;
	uint64_t last_fork;		   /* which needs the blocks of its time */
	uint64_t recent[1 << RECENT_BITS]; /* allocations, by the hash of their address */
};

static struct entry *entry_at(const struct changes *changes, uint64_t number)
{
	return &changes->entries[number & (changes->room - 1)];
}

struct changes *changes_new(void)
{
	struct changes *changes = g_new0(struct changes, 1);

	changes->room = FIRST_ROOM;
	changes->entries = g_new(struct entry, changes->room);
	changes->first = changes->end = 1;
	return changes;
}

static void drop_first(struct changes *changes)
{
	const struct change *change = &entry_at(changes, changes->first++)->change;

	layout_drop(change->layout);
	if (change->child)
		layout_drop(change->child);
}

void changes_free(struct changes *changes)
{
	while (changes->first < changes->end)
		drop_first(changes);
	g_free(changes->entries);
	g_free(changes);
}

/* With the old entries in both halves, each is at its new place. */
static void grow(struct changes *changes)
{
	changes->entries = g_renew(struct entry, changes->entries, 2 * changes->room);
	memcpy(changes->entries + changes->room, changes->entries,
	       changes->room * sizeof(*changes->entries));
	changes->room *= 2;
}

static void pair(struct changes *changes, const struct change *change)
{
	uint64_t *recent = &changes->recent[hash_index(change->range.start, RECENT_BITS)];
	struct entry *allocation = entry_at(changes, *recent);

	if (change->range.origin) {
		*recent = changes->end;
	} else if (*recent >= changes->first && *recent > changes->last_fork &&
		   allocation->change.layout == change->layout &&
		   allocation->change.range.start == change->range.start &&
		   allocation->change.range.end <= change->range.end) {
		allocation->freed_by = changes->end;
		*recent = 0;
	}
}

void changes_add(struct changes *changes, const struct change *change)
{
	if (changes->end - changes->first == changes->room)
		grow(changes);
	layout_hold(change->layout);
	if (change->child) {
		layout_hold(change->child);
		changes->last_fork = changes->end;
	} else if (change->layer == PMUI_LAYER_BLOCKS) {
		pair(changes, change);
	}
	*entry_at(changes, changes->end++) = (struct entry){ .change = *change };
}

static void apply(const struct change *change)
{
	GTree **layers = change->layout->layers;

	for (int i = 0; change->child && i < PMUI_NR_AREA_LAYERS; i++)
		ranges_copy(change->child->layers[i], layers[i]);
	if (change->ends_names && g_tree_nnodes(layers[PMUI_LAYER_NAMES]))
		ranges_set(layers[PMUI_LAYER_NAMES], change->range);
	if (change->layer != PMUI_NR_AREA_LAYERS)
		ranges_set(layers[change->layer], change->range);
}

void changes_apply(struct changes *changes, uint64_t time_ns)
{
	for (; changes->first < changes->end; drop_first(changes)) {
		const struct entry *entry = entry_at(changes, changes->first);
		struct change *freeing = &entry_at(changes, entry->freed_by)->change;

		if (entry->change.time_ns > time_ns)
			return;
		if (entry->freed_by && freeing->time_ns <= time_ns)
			freeing->layer = PMUI_NR_AREA_LAYERS; /* it still ends names */
		else
			apply(&entry->change);
	}
}
