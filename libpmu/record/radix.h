/* SPDX-License-Identifier: MIT */
/*
 * A radix tree that has a branch only where indices differ.  It therefore has
 * fewer branches than leaves, however far apart these are.
 */
#ifndef PMUI_RECORD_RADIX_H
#define PMUI_RECORD_RADIX_H

#include <stdbool.h>
#include <stdint.h>

#define PMUI_RADIX_BITS	  4
#define PMUI_RADIX_FANOUT (1 << PMUI_RADIX_BITS)

/* Begins a leaf or a branch.  Both come from malloc(). */
struct pmui_radix_entry {
	uint64_t index; /* a branch has that of some leaf below it */
	int shift;	/* of the digit that picks a branch's child; negative in a leaf */
};

struct pmui_radix_branch {
	struct pmui_radix_entry entry;
	struct pmui_radix_entry *children[PMUI_RADIX_FANOUT];
};

static inline struct pmui_radix_entry pmui_radix_leaf(uint64_t index)
{
	return (struct pmui_radix_entry){ index, .shift = -1 };
}

static inline bool pmui_radix_is_branch(const struct pmui_radix_entry *entry)
{
	return entry && entry->shift >= 0;
}

/* The only child of @branch that can lead to @index. */
static inline struct pmui_radix_entry **pmui_radix_child(struct pmui_radix_entry *branch,
							 uint64_t index)
{
	unsigned int digit = (index >> branch->shift) % PMUI_RADIX_FANOUT;

	return &((struct pmui_radix_branch *)branch)->children[digit];
}

/* Gives the slot that has the leaf of @index, or an empty one for it; NULL if there is no memory. */
struct pmui_radix_entry **pmui_radix_slot(struct pmui_radix_entry **root, uint64_t index);

typedef int pmui_radix_visit(const struct pmui_radix_entry *leaf, void *context);

/* Visits the leaves from @first to @last in order, until a visit fails. */
int pmui_radix_walk(const struct pmui_radix_entry *root, uint64_t first, uint64_t last,
		    pmui_radix_visit *visit, void *context);

void pmui_radix_free(struct pmui_radix_entry *root);

#endif
