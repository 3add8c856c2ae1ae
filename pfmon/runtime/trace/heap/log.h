/* SPDX-License-Identifier: MIT */
/* The heap's records in a thread's ring.  Nothing here changes errno. */
#ifndef PFMON_RUNTIME_TRACE_HEAP_LOG_H
#define PFMON_RUNTIME_TRACE_HEAP_LOG_H

#include "runtime/base/thread.h"

/* As runtime_enter().  The first time for a ring, it tells the collector whose heap this is. */
struct runtime_thread *heap_log_enter(void);
void heap_log_leave(struct runtime_thread *thread);

/* Counts a call from @caller that heap_log_enter() refused, if the program made it. */
void heap_log_drop(uintptr_t caller);

/* After the allocator has given @block. */
void heap_log_allocation(struct runtime_thread *thread, const void *block, size_t size,
			 uintptr_t caller);

/* Before the allocator can give @block to another thread. */
void heap_log_free(struct runtime_thread *thread, enum pmui_free_kind kind, const void *block,
		   size_t usable_size);

/* The process is exiting, and libc cannot be asked for its own blocks. */
void heap_log_untidy(struct runtime_thread *thread);

/* Returns once the collector has seen what code the process has now. */
void heap_log_code(struct runtime_thread *thread);

#endif /* PFMON_RUNTIME_TRACE_HEAP_LOG_H */
