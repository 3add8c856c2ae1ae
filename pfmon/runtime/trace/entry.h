/* SPDX-License-Identifier: MIT */
/*
 * The ways into the tracer, in assembly for each architecture.
 *
 * With -fipa-ra, a caller may keep a value in any register that its callee does not use.
 * So these preserve all general registers, and the C behind them is compiled to touch no
 * others.  Whatever else it needs, it reaches through trace_call_out().
 */
#ifndef PFMON_RUNTIME_TRACE_ENTRY_H
#define PFMON_RUNTIME_TRACE_ENTRY_H

/* Within struct fetch_registers, which the vector arguments follow on the stack. */
#define SAVED_VECTORS	    80
#define SAVED_VECTOR_STRIDE 88
#define SAVED_STACK	    96
#define SAVED_SIZE	    112

/* Each return stub has the real return address RETURN_POOL_SIZE bytes after it. */
#define RETURN_STUB_SIZE  16
#define RETURN_POOL_SIZE  (4 << 20)
#define RETURN_CHUNK_SIZE (64 << 10) /* a multiple of any page size */

#define LOADER_DLOPEN  0
#define LOADER_DLMOPEN 1
#define LOADER_DLSYM   2

/* DWARF, for the stubs' unwind information */
#define DW_CFA_expression     0x10
#define DW_CFA_val_expression 0x16
#define DW_OP_const1s	      0x09
#define DW_OP_const8u	      0x0e
#define DW_OP_and	      0x1a
#define DW_OP_minus	      0x1c
#define DW_OP_plus_uconst     0x23
#define DW_OP_lit1	      0x31
#define DW_OP_breg0	      0x70
#define ULEB_RETURN_POOL_SIZE 0x80, 0x80, 0x80, (RETURN_POOL_SIZE >> 21)

#ifndef __ASSEMBLER__
#include <stdbool.h>

#include "protocol/plan.h"
#include "runtime/trace/fetch.h"

#pragma GCC visibility push(hidden)

/* What a function's stub calls, as protocol/plan.h has it, and what a return stub calls. */
void trace_entry(void);
void trace_return(void);

/* Those two go on to these.  @slot holds the function's return address. */
void hooks_enter(const struct fetch_registers *registers, uintptr_t hook_return, uintptr_t *slot);
void hooks_return(const struct fetch_registers *registers);

/* Ends the calls that would return with the stack pointer at @stack, without their results. */
void hooks_return_early(uintptr_t stack);

/* Returns the real function for one of the LOADER_ numbers.  @stack is its caller's. */
void *loader_prepare(int index, uintptr_t *slot, uintptr_t stack);

/* Returns @function(@data), with errno and the floating-point and vector registers kept. */
bool trace_call_out(bool (*function)(void *data), void *data);

/* The same, but for errno. */
bool trace_call_keeping_vectors(bool (*function)(void *data), void *data);

/* The stub of an empty function, with which the hooks measure themselves. */
extern const struct plan_function trace_dummy_function;
void trace_dummy(void);

extern char trace_return_pool[2 * RETURN_POOL_SIZE];
extern bool trace_has_wide_vectors; /* XSAVE, or SVE */

#pragma GCC visibility pop

/* Linux drops what SVE adds to the vector registers. */
static inline bool trace_system_calls_spoil_vectors(void)
{
#ifdef __aarch64__
	return trace_has_wide_vectors;
#else
	return false;
#endif
}
#endif

#endif /* PFMON_RUNTIME_TRACE_ENTRY_H */
