// SPDX-License-Identifier: MIT
#include <sys/single_threaded.h>

#include "runtime/trace/clock.h"
#include "runtime/trace/heap/log.h"
#include "runtime/trace/heap/stack.h"
#include "runtime/trace/heap/steps.h"
#include "runtime/trace/hooks.h"
#include "runtime/trace/settings.h"

/* The generation of the last log that this thread has begun. */
static __thread uint64_t begun;

/* The cheaper clock differs a little between threads, and might put a free after a reuse. */
static inline uint64_t now(void)
{
	static __thread struct trace_clock clock;

	return __libc_single_threaded ? trace_clock_read(&clock) : runtime_now();
}

static void log_note(struct runtime_thread *thread, enum pmui_record_kind kind, uint32_t id,
		     uint64_t subject, uint64_t size)
{
	struct pmui_heap_record *record = runtime_reserve(thread, kind, id, sizeof(*record));

	if (!record)
		return;
	record->address = subject;
	record->size = size;
	record->time_ns = now();
	runtime_commit(thread, &record->record);
}

/* There is room for a whole ring only when all has been read. */
void heap_log_code(struct runtime_thread *thread)
{
	log_note(thread, PMUI_RECORD_HEAP_CODE, 0, 0, 0);
	if (pmui_log_is_ours(&thread->log))
		pmui_ring_make_room(&thread->log.ring, thread->log.ring.size);
}

/* Tells this program from the one that the process ran before it. */
static uint64_t image(void)
{
	static uint64_t first_ns;
	uint64_t none = 0;

	__atomic_compare_exchange_n(&first_ns, &none, runtime_now(), false, __ATOMIC_RELAXED,
				    __ATOMIC_RELAXED);
	return __atomic_load_n(&first_ns, __ATOMIC_RELAXED);
}

/* A child knows its parent's steps, so it would never introduce their modules. */
static void begin(struct runtime_thread *thread)
{
	static uint64_t introduced;

	begun = thread->log.generation;
	if (!(trace_settings.flags & PLAN_HEAP))
		return;
	log_note(thread, PMUI_RECORD_HEAP_BEGIN, 0, image(), 0);
	if (__atomic_load_n(&introduced, __ATOMIC_ACQUIRE) == begun)
		return;
	heap_log_code(thread);
	__atomic_store_n(&introduced, begun, __ATOMIC_RELEASE);
}

struct runtime_thread *heap_log_enter(void)
{
	struct runtime_thread *thread = runtime_enter();

	if (!thread)
		return NULL;
	if (thread->log.nr_counts)
		hooks_pause_counts();
	if (__builtin_expect(begun != thread->log.generation, 0))
		begin(thread);
	return thread;
}

void heap_log_leave(struct runtime_thread *thread)
{
	if (thread->log.nr_counts)
		hooks_resume_counts();
	runtime_leave(thread);
}

/* Only a signal handler gets the program in here while the tracer is busy. */
void heap_log_drop(uintptr_t caller)
{
	struct pmui_log *log = &runtime_self.log;

	if (pmui_log_is_ours(log) && begun == log->generation &&
	    steps_owner(caller) == OWNER_PROGRAM)
		pmui_ring_count_drop(&log->ring);
}

void heap_log_allocation(struct runtime_thread *thread, const void *block, size_t size,
			 uintptr_t caller)
{
	struct pmui_heap_record *record;
	struct call_stack stack;

	stack_walk(thread, &stack, caller, trace_settings.flags & PLAN_HEAP_STACKS);
	record = runtime_reserve(thread, PMUI_RECORD_HEAP_ALLOCATION, stack.is_cut,
				 sizeof(*record) + stack.nr * sizeof(*record->stack));
	if (!record)
		return;
	record->address = (uintptr_t)block;
	record->size = size;
	for (size_t i = 0; i < stack.nr; i++)
		record->stack[i] = stack.instructions[i];
	record->time_ns = now();
	runtime_commit(thread, &record->record);
}

void heap_log_free(struct runtime_thread *thread, enum pmui_free_kind kind, const void *block,
		   size_t usable_size)
{
	log_note(thread, PMUI_RECORD_HEAP_FREE, kind, (uintptr_t)block, usable_size);
}

void heap_log_untidy(struct runtime_thread *thread)
{
	log_note(thread, PMUI_RECORD_HEAP_UNTIDY, 0, 0, 0);
}
