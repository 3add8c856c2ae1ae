/* SPDX-License-Identifier: MIT */
/*
 * A leaf of the page tree.  It covers a few neighbouring pages, and has a plane
 * of counts for each combination of area, node and home that has been seen there.
 * So dense pages share their keys, and a page on its own wastes little.
 */
#ifndef PMUI_RECORD_LEAF_H
#define PMUI_RECORD_LEAF_H

#include <pmu/pages.h>

#include "record/radix.h"

#define PMUI_LEAF_PAGES 8

struct pmui_counts {
	uint64_t reads;
	uint64_t writes;
};

struct pmui_plane {
	uint64_t label;
	struct pmui_counts *pages; /* PMUI_LEAF_PAGES of them, which never move */
};

struct pmui_leaf {
	struct pmui_radix_entry entry; /* its index is that of its first page / PMUI_LEAF_PAGES */
	uint32_t nr_planes;
	uint32_t capacity;
	struct pmui_plane planes[]; /* by label */
};

/* Where the counts of a tree's planes come from.  All 0 is an empty one. */
struct pmui_pool {
	struct pmui_slab *slabs;
	unsigned int nr_left; /* in the first slab */
};

/* Labels sort as their keys do. */
static inline uint64_t pmui_label(uint32_t area, uint16_t node, uint16_t home)
{
	return (uint64_t)area << 32 | (uint32_t)node << 16 | home;
}

static inline uint64_t pmui_label_of(const struct pmu_page_sum *sum)
{
	return pmui_label(sum->area, sum->node, sum->home);
}

static inline struct pmu_page_sum pmui_empty_sum(uint64_t page, uint64_t label)
{
	return (struct pmu_page_sum){ page, .area = label >> 32, .node = label >> 16,
				      .home = label };
}

static inline uint64_t pmui_saturating_add(uint64_t a, uint64_t b)
{
	return a + b < a ? UINT64_MAX : a + b;
}

static inline struct pmui_leaf *pmui_leaf_of(const struct pmui_radix_entry *entry)
{
	return (struct pmui_leaf *)entry;
}

/* Where @label is, or belongs.  It has no branch on the labels, which would be unpredictable. */
static inline uint32_t pmui_leaf_position(const struct pmui_leaf *leaf, uint64_t label)
{
	uint32_t first = 0;

	for (uint32_t nr = leaf->nr_planes; nr > 1; nr -= nr / 2)
		first += (leaf->planes[first + nr / 2 - 1].label < label) * (nr / 2);
	return first + (leaf->planes[first].label < label);
}

/*
 * These add a plane of zeroes.  They give the leaf, which may have moved; or
 * NULL if there is no memory, and then it is as it was.
 */
struct pmui_leaf *pmui_leaf_new(struct pmui_pool *pool, uint64_t index, uint64_t label);
struct pmui_leaf *pmui_leaf_insert(struct pmui_pool *pool, struct pmui_leaf *leaf, uint64_t label);

void pmui_pool_release(struct pmui_pool *pool);

#endif
