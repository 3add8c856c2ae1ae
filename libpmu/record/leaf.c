// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "record/leaf.h"

/* Enough for two nodes.  If all leaves grew together, they would leave the heap full of holes. */
#define FIRST_CAPACITY 4

#define SLAB_PLANES 32

/* It spares each plane the header that malloc() would add. */
struct pmui_slab {
	struct pmui_counts planes[SLAB_PLANES][PMUI_LEAF_PAGES];
	struct pmui_slab *next;
};

static struct pmui_counts *take_counts(struct pmui_pool *pool)
{
	if (!pool->nr_left) {
		struct pmui_slab *slab = calloc(1, sizeof(*slab));

		if (!slab)
			return NULL;
		slab->next = pool->slabs;
		*pool = (struct pmui_pool){ slab, .nr_left = SLAB_PLANES };
	}
	return pool->slabs->planes[SLAB_PLANES - pool->nr_left--];
}

void pmui_pool_release(struct pmui_pool *pool)
{
	for (struct pmui_slab *slab = pool->slabs, *next; slab; slab = next) {
		next = slab->next;
		free(slab);
	}
}

static struct pmui_leaf *resize(struct pmui_leaf *leaf, uint64_t capacity)
{
	if (capacity > UINT32_MAX)
		return NULL;
	leaf = realloc(leaf, sizeof(*leaf) + capacity * sizeof(*leaf->planes));
	if (leaf)
		leaf->capacity = capacity;
	return leaf;
}

struct pmui_leaf *pmui_leaf_new(struct pmui_pool *pool, uint64_t index, uint64_t label)
{
	struct pmui_counts *counts = take_counts(pool);
	struct pmui_leaf *leaf = counts ? resize(NULL, FIRST_CAPACITY) : NULL;

	if (!leaf)
		return NULL;
	leaf->entry = pmui_radix_leaf(index);
	leaf->nr_planes = 1;
	leaf->planes[0] = (struct pmui_plane){ label, counts };
	return leaf;
}

struct pmui_leaf *pmui_leaf_insert(struct pmui_pool *pool, struct pmui_leaf *leaf, uint64_t label)
{
	uint32_t position = pmui_leaf_position(leaf, label);
	struct pmui_counts *counts = take_counts(pool);

	if (counts && leaf->nr_planes == leaf->capacity)
		leaf = resize(leaf, 2 * (uint64_t)leaf->capacity);
	if (!counts || !leaf)
		return NULL;
	memmove(&leaf->planes[position + 1], &leaf->planes[position],
		(leaf->nr_planes++ - position) * sizeof(*leaf->planes));
	leaf->planes[position] = (struct pmui_plane){ label, counts };
	return leaf;
}
