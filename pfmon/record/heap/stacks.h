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

/* Of one process.  Empty it when other code is mapped. */
GHashTable *heap_stacks_new(void);

uint32_t heap_stacks_id(GHashTable *stacks, struct stream *stream, const struct raw_stack *stack);

#endif /* PFMON_RECORD_HEAP_STACKS_H */
