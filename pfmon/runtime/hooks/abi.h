/* SPDX-License-Identifier: MIT */
/*
 * Between the hooks, which are linked into a program for good, and the tracer.  A change
 * here, or to a sum's tag and counts, takes a new number in the function's name.
 */
#ifndef PFMON_RUNTIME_HOOKS_ABI_H
#define PFMON_RUNTIME_HOOKS_ABI_H

#include <stddef.h>

#include "protocol/exact.h"

/*
 * A thread's way into its table.  Offsets are from the start of this, so one that is all
 * zeros, as in the child of a fork, is safe to follow and finds nothing.
 */
struct exact_gate {
	intptr_t sums; /* the offset of the direct half */
	uint64_t row_mask;
	uint64_t node_bits; /* as in a tag */
	intptr_t cpu_now;   /* the offset of a uint32_t that the kernel keeps */
	uint32_t cpu;	    /* the one that @node_bits is right for */
};

/* Counts @nr accesses that the hooks had no sum for.  Returns the thread's gate, or NULL. */
__attribute__((visibility("default"))) struct exact_gate *pfmon_exact_count_1(
	uintptr_t address, enum exact_access access, uint64_t nr);

#endif /* PFMON_RUNTIME_HOOKS_ABI_H */
