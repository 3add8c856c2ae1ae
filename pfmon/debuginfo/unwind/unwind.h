/* SPDX-License-Identifier: MIT */
/* Finds the callers in a copy of a stack, which needs no frame pointers. */
#ifndef PFMON_DEBUGINFO_UNWIND_UNWIND_H
#define PFMON_DEBUGINFO_UNWIND_UNWIND_H

#include <stddef.h>

#include "debuginfo/binary.h"

struct stack_copy {
	const uint64_t *registers; /* by DWARF's numbers, and then the program counter */
	size_t nr_registers;
	const void *bytes; /* from the stack pointer up */
	size_t size;
	/* What the process has at @address, or NULL, and with which binary_bias(). */
	struct binary *(*locate)(void *process, uint64_t address, uint64_t *bias);
	void *process;
};

/* It remembers binaries, so free it before their catalog. */
struct unwinder *unwinder_new(void);
void unwinder_free(struct unwinder *unwinder);

/*
 * Gives up to @max addresses, innermost first, and returns how many.  As in a chain of
 * frame pointers, the first is an instruction's, and each other is to be looked up less 1.
 * @is_cut tells that the last is not the outermost frame.
 */
size_t unwind(struct unwinder *unwinder, const struct stack_copy *stack, uint64_t *addresses,
	      size_t max, bool *is_cut);

#endif /* PFMON_DEBUGINFO_UNWIND_UNWIND_H */
