/* SPDX-License-Identifier: MIT */
/* Stands in for malloc() and its family.  operator new comes by way of them. */
#ifndef PFMON_RUNTIME_TRACE_HEAP_HOOKS_H
#define PFMON_RUNTIME_TRACE_HEAP_HOOKS_H

#include <stdbool.h>

extern bool heap_are_frees_watched __attribute__((visibility("hidden")));

/* One function of an allocator may call another, or map memory. */
extern __thread bool heap_is_in_allocator __attribute__((visibility("hidden")));

/* From now on frees are logged, with their sizes, even if the heap is not being recorded. */
static inline void heap_watch_frees(void)
{
	if (!__atomic_load_n(&heap_are_frees_watched, __ATOMIC_RELAXED))
		__atomic_store_n(&heap_are_frees_watched, true, __ATOMIC_RELAXED);
}

#endif /* PFMON_RUNTIME_TRACE_HEAP_HOOKS_H */
