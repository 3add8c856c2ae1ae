/* SPDX-License-Identifier: MIT */
/* Where in the program a hook was called.  A site is the address that a call returns to. */
#ifndef PFMON_RUNTIME_SYNC_SITE_H
#define PFMON_RUNTIME_SYNC_SITE_H

#include <stdint.h>

#define CALLER ((uintptr_t)__builtin_return_address(0))

/* Stands for a function's first instruction. */
static inline uintptr_t site_of_function(const void *function)
{
	return (uintptr_t)function + 1;
}

/*
 * Looks past the tracer's return stubs, and past the C++ library to whoever called that.
 * 0 after a tail call by a function that this runtime has called.
 */
uintptr_t site_in_program(uintptr_t caller);

#endif /* PFMON_RUNTIME_SYNC_SITE_H */
