// SPDX-License-Identifier: MIT
#include "base/compare.h"
#include "record/areas/ranges.h"

/* The key of a range is its end. */
static int compare_ends(const void *a, const void *b, void *unused)
{
	return COMPARE((uintptr_t)a, (uintptr_t)b);
}

GTree *ranges_new(void)
{
	return g_tree_new_full(compare_ends, NULL, NULL, g_free);
}

static void add(GTree *ranges, const struct range *range)
{
	g_tree_insert(ranges, (void *)range->end, g_memdup2(range, sizeof(*range)));
}

static struct range *first_ending_above(GTree *ranges, uint64_t address)
{
	GTreeNode *node = g_tree_upper_bound(ranges, (void *)address);

	return node ? g_tree_node_value(node) : NULL;
}

static void clear(GTree *ranges, uint64_t start, uint64_t end)
{
	for (struct range *old; (old = first_ending_above(ranges, start)) && old->start < end;) {
		if (old->start < start)
			add(ranges, &(struct range){ old->start, start, old->origin });
		if (old->end > end)
			old->start = end;
		else
			g_tree_remove(ranges, (void *)old->end);
	}
}

void ranges_set(GTree *ranges, struct range range)
{
	if (range.start >= range.end)
		return;
	clear(ranges, range.start, range.end);
	if (range.origin)
		add(ranges, &range);
}

void ranges_copy(GTree *ranges, GTree *from)
{
	for (GTreeNode *node = g_tree_node_first(from); node; node = g_tree_node_next(node))
		ranges_set(ranges, *(struct range *)g_tree_node_value(node));
}

const struct range *ranges_find(GTree *ranges, uint64_t address)
{
	const struct range *range = first_ending_above(ranges, address);

	return range && range->start <= address ? range : NULL;
}
