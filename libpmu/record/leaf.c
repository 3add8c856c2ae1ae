// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "record/leaf.h"

static size_t size_for(size_t capacity)
{
	return sizeof(struct pmui_leaf) + capacity * (sizeof(uint64_t) + sizeof(struct pmui_plane));
}

struct pmui_leaf *pmui_leaf_new(uint64_t index, uint64_t label)
{
	struct pmui_leaf *leaf = calloc(1, size_for(1));

	if (!leaf)
		return NULL;
	leaf->entry = pmui_radix_leaf(index);
	leaf->nr_planes = leaf->capacity = 1;
	leaf->labels[0] = label;
	return leaf;
}

/* The usual few planes get no spare room. */
static struct pmui_leaf *grow(struct pmui_leaf *leaf)
{
	uint32_t capacity;

	if (__builtin_add_overflow(leaf->capacity, 1 + leaf->capacity / 8, &capacity))
		return NULL;
	leaf = realloc(leaf, size_for(capacity));
	if (!leaf)
		return NULL;
	memmove(&leaf->labels[capacity], pmui_leaf_planes(leaf),
		leaf->nr_planes * sizeof(struct pmui_plane));
	leaf->capacity = capacity;
	return leaf;
}

struct pmui_leaf *pmui_leaf_insert(struct pmui_leaf *leaf, uint32_t position, uint64_t label)
{
	size_t nr_after = leaf->nr_planes - position;
	struct pmui_plane *plane;

	if (leaf->nr_planes == leaf->capacity)
		leaf = grow(leaf);
	if (!leaf)
		return NULL;
	plane = &pmui_leaf_planes(leaf)[position];
	memmove(plane + 1, plane, nr_after * sizeof(*plane));
	memset(plane, 0, sizeof(*plane));
	memmove(&leaf->labels[position + 1], &leaf->labels[position], nr_after * sizeof(label));
	leaf->labels[position] = label;
	leaf->nr_planes++;
	return leaf;
}
