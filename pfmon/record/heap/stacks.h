/* SPDX-License-Identifier: MIT */
/* From the instructions on an allocation's stack to its id, in one look-up after the first time. */
#ifndef PFMON_RECORD_HEAP_STACKS_H
#define PFMON_RECORD_HEAP_STACKS_H

#include "record/stream.h"

struct raw_stack {
	const uint64_t *instructions; /* innermost first */
	uint32_t nr;		      /* at most HEAP_MAX_FRAMES */
	bool is_cut;
};

/* Of one process.  Starts as all zeroes. */
struct heap_stacks {
	GHashTable *known;
	const struct known_stack *recent[256]; /* most need no look-up */
};

uint32_t heap_stacks_id(struct heap_stacks *stacks, struct stream *stream,
			const struct raw_stack *stack);

/* For when other code is mapped, and for the end. */
void heap_stacks_forget(struct heap_stacks *stacks);

#endif /* PFMON_RECORD_HEAP_STACKS_H */
