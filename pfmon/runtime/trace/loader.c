// SPDX-License-Identifier: MIT
/*
 * The loader knows its caller by the return address: that says whose RUNPATH to search, and
 * what RTLD_NEXT comes after.  A traced function that ends in a tail call would pass it a
 * return stub.  So the assembly stands in for these, and has the real address put back.
 */
#include <dlfcn.h>

#include "runtime/trace/returns.h"

#ifdef __x86_64__
#define FIRST_VERSION "GLIBC_2.2.5"
#else
#define FIRST_VERSION "GLIBC_2.17"
#endif

static const char *const names[] = {
	[LOADER_DLOPEN] = "dlopen",
	[LOADER_DLMOPEN] = "dlmopen",
	[LOADER_DLSYM] = "dlsym",
};

static void *real_functions[sizeof(names) / sizeof(*names)];

/* dlvsym() is left alone, as the way to the others. */
static void *find(int index)
{
	__typeof__(dlsym) *real_dlsym = dlvsym(RTLD_NEXT, "dlsym", FIRST_VERSION);
	void *function = real_dlsym(RTLD_NEXT, names[index]);

	__atomic_store_n(&real_functions[index], function, __ATOMIC_RELAXED);
	return function;
}

void *loader_prepare(int index, uintptr_t *slot, uintptr_t stack)
{
	if (is_return_stub(*slot)) {
		hooks_return_early(stack);
		*slot = real_return_address(*slot);
	}
	return __atomic_load_n(&real_functions[index], __ATOMIC_RELAXED) ?: find(index);
}
