// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "record/radix.h"

/* The bits in which the indices below @entry may differ. */
static uint64_t span_of(const struct pmui_radix_entry *entry)
{
	return pmui_radix_is_branch(entry) ? ((uint64_t)PMUI_RADIX_FANOUT << entry->shift) - 1 : 0;
}

static bool covers(const struct pmui_radix_entry *entry, uint64_t index)
{
	return (entry->index ^ index) <= span_of(entry);
}

static struct pmui_radix_entry *child_at(const struct pmui_radix_entry *branch, unsigned int digit)
{
	return ((const struct pmui_radix_branch *)branch)->children[digit];
}

/* Puts a branch above *@slot, at the highest digit in which @index differs from it. */
static struct pmui_radix_entry **split(struct pmui_radix_entry **slot, uint64_t index)
{
	struct pmui_radix_branch *branch = calloc(1, sizeof(*branch));
	int bit = 63 - __builtin_clzll((*slot)->index ^ index);

	if (!branch)
		return NULL;
	branch->entry = (struct pmui_radix_entry){ index, .shift = bit - bit % PMUI_RADIX_BITS };
	*pmui_radix_child(&branch->entry, (*slot)->index) = *slot;
	*slot = &branch->entry;
	return pmui_radix_child(*slot, index);
}

struct pmui_radix_entry **pmui_radix_slot(struct pmui_radix_entry **root, uint64_t index)
{
	struct pmui_radix_entry **slot = root;

	while (pmui_radix_is_branch(*slot) && covers(*slot, index))
		slot = pmui_radix_child(*slot, index);
	return !*slot || covers(*slot, index) ? slot : split(slot, index);
}

/* The recursion here and below is no deeper than an index has digits. */
int pmui_radix_walk(const struct pmui_radix_entry *root, uint64_t first, uint64_t last,
		    pmui_radix_visit *visit, void *context)
{
	int err = 0;

	if (!root || (root->index | span_of(root)) < first || (root->index & ~span_of(root)) > last)
		return 0;
	if (!pmui_radix_is_branch(root))
		return visit(root, context);
	for (unsigned int digit = 0; !err && digit < PMUI_RADIX_FANOUT; digit++)
		err = pmui_radix_walk(child_at(root, digit), first, last, visit, context);
	return err;
}

void pmui_radix_free(struct pmui_radix_entry *root)
{
	if (pmui_radix_is_branch(root))
		for (unsigned int digit = 0; digit < PMUI_RADIX_FANOUT; digit++)
			pmui_radix_free(child_at(root, digit));
	free(root);
}
