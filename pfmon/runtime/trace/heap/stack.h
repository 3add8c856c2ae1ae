/* SPDX-License-Identifier: MIT */
#ifndef PFMON_RUNTIME_TRACE_HEAP_STACK_H
#define PFMON_RUNTIME_TRACE_HEAP_STACK_H

#include "protocol/heap.h"
#include "runtime/base/thread.h"

struct call_stack {
	uint64_t instructions[HEAP_MAX_FRAMES]; /* innermost first, without the tracer's */
	size_t nr;
	bool is_cut;
};

/*
 * Finds the callers of the allocator, which will return to @caller.  Unless @is_whole,
 * it stops at the first that is outside the C and C++ libraries.
 */
void stack_walk(struct runtime_thread *thread, struct call_stack *stack, uintptr_t caller,
		bool is_whole);

#endif /* PFMON_RUNTIME_TRACE_HEAP_STACK_H */
