/* SPDX-License-Identifier: MIT */
/* Standing in for the functions of other libraries. */
#ifndef PFMON_RUNTIME_BASE_EXPORT_H
#define PFMON_RUNTIME_BASE_EXPORT_H

#include <dlfcn.h>

/* A runtime's other symbols are hidden. */
#define EXPORT __attribute__((visibility("default")))

/* On first use, since another library's constructor may call @name before ours has run. */
static inline void *find_next(void **known, const char *name)
{
	if (!__atomic_load_n(known, __ATOMIC_RELAXED))
		__atomic_store_n(known, dlsym(RTLD_NEXT, name), __ATOMIC_RELAXED);
	return __atomic_load_n(known, __ATOMIC_RELAXED);
}

#endif /* PFMON_RUNTIME_BASE_EXPORT_H */
