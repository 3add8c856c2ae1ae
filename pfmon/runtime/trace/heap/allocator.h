/* SPDX-License-Identifier: MIT */
/* The allocator that the program would have had without the tracer. */
#ifndef PFMON_RUNTIME_TRACE_HEAP_ALLOCATOR_H
#define PFMON_RUNTIME_TRACE_HEAP_ALLOCATOR_H

#include "runtime/base/thread.h"

struct allocator {
	void *(*malloc)(size_t size);
	void *(*calloc)(size_t nr, size_t size);
	void *(*realloc)(void *block, size_t size);
	void (*free)(void *block);
	void *(*memalign)(size_t alignment, size_t size);
	void *(*aligned_alloc)(size_t alignment, size_t size);
	int (*posix_memalign)(void **block, size_t alignment, size_t size);
	void *(*valloc)(size_t size);
	void *(*pvalloc)(size_t size);
	size_t (*usable_size)(void *block); /* NULL if it has none */
	bool is_libcs;
};

extern struct allocator allocator __attribute__((visibility("hidden")));

/* Does not allocate. */
void allocator_find(void);

/* Has the collector say so, if some of the program's allocations will not come by. */
void allocator_check(struct runtime_thread *thread);

#endif /* PFMON_RUNTIME_TRACE_HEAP_ALLOCATOR_H */
