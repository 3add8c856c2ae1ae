/* SPDX-License-Identifier: MIT */
/*
 * Sends a thread that meets one of our breakpoints on to that function's stub.
 * Callers serialise these calls; threads may be trapping meanwhile.
 */
#ifndef PFMON_RUNTIME_TRACE_TRAP_H
#define PFMON_RUNTIME_TRACE_TRAP_H

#include <stdint.h>

/*
 * Call it before writing the breakpoint at @address, and write none if it fails.
 * Returns -EBUSY if another thread may have blocked SIGTRAP, which would kill it.
 */
int trap_add(uintptr_t address, uintptr_t stub);

/* For a module that has been unloaded. */
void trap_forget(uintptr_t start, uintptr_t end);

#endif /* PFMON_RUNTIME_TRACE_TRAP_H */
