// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <malloc.h>
#include <stdlib.h>
#include <sys/single_threaded.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/base/export.h"
#include "runtime/trace/areas/log.h"
#include "runtime/trace/farewell.h"
#include "runtime/trace/heap/allocator.h"
#include "runtime/trace/heap/hooks.h"
#include "runtime/trace/heap/log.h"
#include "runtime/trace/heap/steps.h"
#include "runtime/trace/returns.h"
#include "runtime/trace/settings.h"

#define CALLER real_return_address((uintptr_t)__builtin_return_address(0))

#define MAX_LATE 256

/* glibc keeps this for leak checkers: it frees all that the library holds for itself. */
EXPORT void free_libc_resources(void) __asm__("__libc_freeres");

bool heap_are_frees_watched;

static bool is_set_up;
static uintptr_t loader_start, loader_size;
static pid_t first_pid;

/* What threads freed after their logs had closed.  Another thread logs and frees it. */
static void *late_blocks[MAX_LATE];
static bool has_late_blocks;

__thread bool heap_is_in_allocator;
static __thread bool is_tidying;

/* Libraries allocate before any constructor of ours runs, and the loader before libc's. */
static __attribute__((cold)) void set_up(void)
{
	int saved_errno = errno;
	struct dl_find_object loader;

	heap_is_in_allocator = true;
	/* Only once: a later caller may be dlsym() itself, freeing its last error. */
	if (!allocator.malloc)
		allocator_find();
	settings_read();
	if (!_dl_find_object((void *)_r_debug.r_ldbase, &loader)) {
		loader_start = (uintptr_t)loader.dlfo_map_start;
		loader_size = (uintptr_t)loader.dlfo_map_end - loader_start;
	}
	is_set_up = environ;
	heap_is_in_allocator = false;
	errno = saved_errno;
}

static inline bool logs_allocations(void)
{
	if (heap_is_in_allocator)
		return false;
	if (__builtin_expect(!is_set_up, 0))
		set_up();
	return trace_settings.flags & (PLAN_HEAP | PLAN_AREAS);
}

static inline bool logs_frees(void)
{
	return logs_allocations() || (__atomic_load_n(&heap_are_frees_watched, __ATOMIC_RELAXED) &&
				      !heap_is_in_allocator);
}

/* It is 0 if the allocator does not tell, and a block's area then lasts until it is reused. */
static size_t usable_size(void *block)
{
	return allocator.usable_size ? allocator.usable_size(block) : 0;
}

static void set_area(struct runtime_thread *thread, void *block, size_t size, uintptr_t caller)
{
	areas_log_set(thread, block, size, areas_site_key(thread, PMUI_KEY_BLOCK, caller), NULL);
}

static void log_free(struct runtime_thread *thread, enum pmui_free_kind kind, void *block)
{
	bool needs_size = __atomic_load_n(&heap_are_frees_watched, __ATOMIC_RELAXED);

	if (needs_size || trace_settings.flags & PLAN_HEAP)
		heap_log_free(thread, kind, block, needs_size ? usable_size(block) : 0);
	if (areas_are_logged() && kind != PMUI_FREE_CANCELLED && kind != PMUI_FREE_RUNTIME)
		areas_log_clear(thread, PMUI_LAYER_BLOCKS, block, usable_size(block));
}

static bool put_off(void *block)
{
	for (size_t i = 0; i < MAX_LATE; i++) {
		void *none = NULL;

		if (__atomic_compare_exchange_n(&late_blocks[i], &none, block, false,
						__ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
			__atomic_store_n(&has_late_blocks, true, __ATOMIC_SEQ_CST);
			return true;
		}
	}
	return false;
}

static __attribute__((cold)) void catch_up(struct runtime_thread *thread)
{
	int saved_errno = errno;

	__atomic_store_n(&has_late_blocks, false, __ATOMIC_SEQ_CST);
	for (size_t i = 0; i < MAX_LATE; i++) {
		void *block = __atomic_exchange_n(&late_blocks[i], NULL, __ATOMIC_SEQ_CST);

		if (!block)
			continue;
		log_free(thread, PMUI_FREE_PLAIN, block);
		allocator.free(block);
	}
	errno = saved_errno;
}

static inline struct runtime_thread *enter(uintptr_t caller)
{
	struct runtime_thread *thread = heap_log_enter();

	if (!thread)
		heap_log_drop(caller);
	else if (__atomic_load_n(&has_late_blocks, __ATOMIC_RELAXED))
		catch_up(thread);
	return thread;
}

static void *allocated(void *block, size_t size, uintptr_t caller)
{
	struct runtime_thread *thread = block ? enter(caller) : NULL;

	if (thread) {
		if (trace_settings.flags & PLAN_HEAP)
			heap_log_allocation(thread, block, size, caller);
		if (areas_are_logged())
			set_area(thread, block, size, caller);
		heap_log_leave(thread);
	}
	return block;
}

static void freeing(enum pmui_free_kind kind, void *block, uintptr_t caller)
{
	struct runtime_thread *thread;

	if (farewells_are_wanted() && allocator.usable_size)
		farewell(block, allocator.usable_size(block));
	thread = enter(caller);
	if (thread) {
		log_free(thread, kind, block);
		if (kind == PMUI_FREE_CANCELLED && areas_are_logged())
			set_area(thread, block, usable_size(block), caller);
		heap_log_leave(thread);
	}
}

#define PASS_ON(call)                                \
	({                                           \
		heap_is_in_allocator = true;         \
		__auto_type result = allocator.call; \
		heap_is_in_allocator = false;        \
		result;                              \
	})

#define ALLOCATE(call, size) \
	(logs_allocations() ? allocated(PASS_ON(call), size, CALLER) : allocator.call)

EXPORT void *malloc(size_t size)
{
	return ALLOCATE(malloc(size), size);
}

EXPORT void *calloc(size_t nmemb, size_t size)
{
	return ALLOCATE(calloc(nmemb, size), nmemb * size);
}

EXPORT void *memalign(size_t alignment, size_t size)
{
	return ALLOCATE(memalign(alignment, size), size);
}

EXPORT void *aligned_alloc(size_t alignment, size_t size)
{
	return ALLOCATE(aligned_alloc(alignment, size), size);
}

EXPORT void *valloc(size_t size)
{
	return ALLOCATE(valloc(size), size);
}

EXPORT void *pvalloc(size_t size)
{
	return ALLOCATE(pvalloc(size), size);
}

EXPORT int posix_memalign(void **memptr, size_t alignment, size_t size)
{
	int err;

	if (!logs_allocations())
		return allocator.posix_memalign(memptr, alignment, size);
	err = PASS_ON(posix_memalign(memptr, alignment, size));
	if (!err)
		allocated(*memptr, size, CALLER);
	return err;
}

EXPORT void *realloc(void *ptr, size_t size)
{
	void *block;

	if (!logs_frees())
		return allocator.realloc(ptr, size);
	if (ptr)
		freeing(size ? PMUI_FREE_RESIZING : PMUI_FREE_PLAIN, ptr, CALLER);
	block = PASS_ON(realloc(ptr, size));
	if (ptr && size && !block)
		freeing(PMUI_FREE_CANCELLED, ptr, CALLER);
	return logs_allocations() ? allocated(block, size, CALLER) : block;
}

EXPORT void free(void *ptr)
{
	if (!ptr)
		return;
	if (logs_frees()) {
		if (CALLER - loader_start < loader_size)
			steps_hear_loader(ptr);
		freeing(is_tidying ? PMUI_FREE_RUNTIME : PMUI_FREE_PLAIN, ptr, CALLER);
		if (is_tidying || (runtime_self.is_off && put_off(ptr)))
			return;
	}
	allocator.free(ptr);
}

/* In the child of a program with threads, a lock of libc's may be held for ever. */
static bool is_alone(void)
{
	struct stat threads;

	return __libc_single_threaded ||
	       (getpid() == first_pid && !stat("/proc/self/task", &threads) &&
		threads.st_nlink == 3);
}

/* Learns which blocks are libc's own.  They stay in place, for any handler that is yet to run. */
static void finish(int status, void *unused)
{
	struct runtime_thread *thread = enter(0);
	int saved_errno = errno;

	if (!thread)
		return;
	is_tidying = allocator.is_libcs && is_alone();
	if (!is_tidying)
		heap_log_untidy(thread);
	heap_log_leave(thread);
	if (is_tidying)
		free_libc_resources();
	is_tidying = false;
	errno = saved_errno;
}

/* This is before the loader's own handler is registered, so finish() follows all destructors. */
static __attribute__((constructor)) void start(void)
{
	struct runtime_thread *thread;
	int saved_errno = errno;

	if (!is_set_up)
		set_up();
	is_set_up = true;
	thread = logs_allocations() ? heap_log_enter() : NULL;
	if (!thread)
		return;
	allocator_check(thread);
	first_pid = getpid();
	if (trace_settings.flags & PLAN_HEAP)
		on_exit(finish, NULL);
	heap_log_leave(thread);
	errno = saved_errno;
}
