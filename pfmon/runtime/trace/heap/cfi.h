/* SPDX-License-Identifier: MIT */
/*
 * Boils a module's .eh_frame down to one word for an instruction.  An unwinding library
 * would bring its own _Unwind_*() into the program, and take over its exceptions.
 */
#ifndef PFMON_RUNTIME_TRACE_HEAP_CFI_H
#define PFMON_RUNTIME_TRACE_HEAP_CFI_H

#include <stdint.h>

/* Where the canonical frame address is, which is the caller's stack pointer. */
enum step_kind {
	STEP_UNKNOWN,
	STEP_OUTERMOST,
	STEP_FROM_SP,
	STEP_FROM_FP,
	STEP_REALIGNED, /* it is stored at an offset from fp, and the caller's fp at fp */
	STEP_SIGNAL,
};

/* From a frame to its caller's.  Offsets are in words. */
union step {
	uint64_t bits;
	struct {
		int64_t cfa : 26;
		int64_t pc : 16; /* from the CFA */
		int64_t fp : 16; /* likewise; 0 if it is unchanged */
		uint64_t kind : 3;
		uint64_t owner : 3; /* the caller's own */
	};
};

/* @table is the module's PT_GNU_EH_FRAME, or NULL. */
union step cfi_step(const void *table, uintptr_t instruction);

#endif /* PFMON_RUNTIME_TRACE_HEAP_CFI_H */
