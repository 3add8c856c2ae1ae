/* SPDX-License-Identifier: MIT */
/* Runs a list of fetches.  It never faults, calls no library, and leaves errno alone. */
#ifndef PFMON_RUNTIME_TRACE_FETCH_H
#define PFMON_RUNTIME_TRACE_FETCH_H

#include <stddef.h>

#include "protocol/fetch.h"

/* As they were at the function's first instruction, or just after its return. */
struct fetch_registers {
	/* x86-64: rax, rdx, rcx, -, rsi, rdi, -, -, r8, r9.  arm64: x0 to x8 */
	uint64_t general[FETCH_NR_GENERAL];
	const void *vectors; /* FETCH_NR_VECTORS of them, or NULL */
	size_t vector_stride;
	uintptr_t stack; /* the caller's stack pointer: on x86-64, above the return address */
};

/* The most that fetch_run() may write. */
size_t fetch_room(const struct fetch *fetches, size_t nr);

/* Returns how many bytes it has written.  Without @registers, every fetch fails. */
size_t fetch_run(const struct fetch *fetches, size_t nr, const struct fetch_registers *registers,
		 void *results);

#endif /* PFMON_RUNTIME_TRACE_FETCH_H */
