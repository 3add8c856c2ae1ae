/* SPDX-License-Identifier: MIT */
/*
 * The functions that the shim exports.  It knows no MPI's types, so each is a trampoline
 * that asks shim_route() where to jump, with its arguments and return address untouched.
 */
#ifndef PFMON_RUNTIME_SHIM_ENTRY_H
#define PFMON_RUNTIME_SHIM_ENTRY_H

#include <stdint.h>

enum entry_kind {
	ENTRY_C,	 /* the program calls it: MPI_Send */
	ENTRY_PROFILING, /* a binding or a wrapper calls it: PMPI_Send */
	ENTRY_BINDING,	 /* it ends up in one of those: mpi_send_, or another tool's MPI_Send */
};

/* It starts out with no pointers, so a process that never calls MPI never touches it. */
struct entry {
	void *next;    /* what the name means without the shim; set last, with release */
	void *wrapper; /* NULL if its calls are not logged */
	uint8_t kind;
	uint16_t function; /* the same for all spellings of one, and never 0 */
	char name[44];
};

void *shim_route(struct entry *entry, uintptr_t caller);

#if defined(__x86_64__)
#define ENTRY_CODE(entry) "endbr64; lea " entry "(%rip), %r11; jmp shim_enter"
#elif defined(__aarch64__)
#define ENTRY_CODE(entry) "bti c; adrp x16, " entry "; add x16, x16, :lo12:" entry "; b shim_enter"
#endif

#define ASM_FUNCTION(name, code)                                                             \
	__asm__(".pushsection .text; .p2align 4; .globl " name "; .type " name               \
		", %function\n" name ": .cfi_startproc\n" code "\n.cfi_endproc; .size " name \
		", . - " name "; .popsection")

#define ENTRY(symbol, entry_kind, number)                                                  \
	_Static_assert(sizeof(#symbol) <= sizeof(((struct entry *)0)->name), #symbol);     \
	static __attribute__((used)) struct entry entry_##symbol = { .kind = (entry_kind), \
								     .function = (number), \
								     .name = #symbol };    \
	ASM_FUNCTION(#symbol, ENTRY_CODE("entry_" #symbol))

#endif /* PFMON_RUNTIME_SHIM_ENTRY_H */
