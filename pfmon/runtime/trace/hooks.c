// SPDX-License-Identifier: MIT
/*
 * The hooks for calls and returns.  A signal handler may run while its thread is in one.
 * Its events are then deferred, and the interrupted hook accounts for them as it ends.
 */
#include <sys/mman.h>

#include "runtime/base/export.h"
#include "runtime/trace/frames.h"
#include "runtime/trace/hooks.h"
#include "runtime/trace/modules.h"
#include "runtime/trace/returns.h"

#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define HOT		    inline __attribute__((always_inline))

#define MAX_DEFERRED  (1 << 14)
#define DEFERRED_SIZE (MAX_DEFERRED * sizeof(struct trace_event))

/* Whatever runs within a hook is at least so much deeper on the stack. */
#define MIN_NESTING 512

struct hooked_thread {
	uint64_t generation;  /* of the log for which it is ready */
	uintptr_t hook_stack; /* of the event in hand; or 0 */
	uint32_t nr_deferred;
	uint32_t nr_replayed;
	struct trace_frames frames;
	struct trace_event *deferred;
};

static __thread struct hooked_thread self;

static void settle(void);

static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static int key_error;

/* The program's own destructors are traced, so this waits for the log's, whose key is older. */
static void release(void *data)
{
	settle();
	if (!runtime_self.is_off && !pthread_setspecific(exit_key, data))
		return;
	runtime_self.is_off = true;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	frames_close(&self.frames);
	munmap(self.deferred, DEFERRED_SIZE);
}

static void create_key(void)
{
	key_error = pthread_key_create(&exit_key, release);
}

static bool allocate(void)
{
	void *room = mmap(NULL, DEFERRED_SIZE, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (room == MAP_FAILED)
		return false;
	self.deferred = room;
	pthread_once(&key_once, create_key);
	return !key_error && !pthread_setspecific(exit_key, &self);
}

static bool get_ready(void *unused)
{
	struct runtime_thread *thread = &runtime_self;

	if (!pmui_log_is_ours(&thread->log) && !runtime_open(thread))
		return false;
	self.nr_deferred = self.nr_replayed = 0;
	if (!(self.deferred || allocate()) || !frames_open(&self.frames)) {
		runtime_problem(thread, "a thread is not traced, for lack of memory");
		thread->is_off = true;
		return false;
	}
	self.generation = thread->log.generation;
	return true;
}

static HOT bool is_ready(void)
{
	return pmui_log_is_ours(&runtime_self.log) &&
	       self.generation == runtime_self.log.generation;
}

static bool is_call(const struct trace_event *event)
{
	return event->kind != TRACE_RETURN && event->kind != TRACE_INSTRUMENTED_RETURN;
}

static void count_drop(void)
{
	if (pmui_log_is_ours(&runtime_self.log))
		pmui_ring_count_drop(&runtime_self.log.ring);
}

/* Has the function return through a stub.  False if there is none to be had. */
static HOT bool divert_return(struct trace_event *event, uintptr_t *slot)
{
	if (event->kind == TRACE_TAIL_CALL)
		return true;
	event->returns_to = return_stub(*slot);
	if (unlikely(!event->returns_to))
		return false;
	*slot = event->returns_to;
	return true;
}

static bool read_time(void *time_ns)
{
	*(uint64_t *)time_ns = runtime_now();
	return true;
}

/* A call counts as dropped until it is replayed, since the handler may never return. */
static void defer(struct trace_event event, uintptr_t *slot)
{
	uint32_t index;

	if (event.function && event.function->is_system)
		return;
	if (is_call(&event))
		count_drop();
	if (!is_ready() || self.nr_deferred >= MAX_DEFERRED ||
	    (slot && !divert_return(&event, slot)))
		return;
	event.registers = NULL;
	trace_call_out(read_time, &event.past_ns);
	index = __atomic_fetch_add(&self.nr_deferred, 1, __ATOMIC_RELAXED);
	if (index < MAX_DEFERRED)
		self.deferred[index] = event;
}

static void replay(void)
{
	uint32_t nr;

	do {
		nr = __atomic_load_n(&self.nr_deferred, __ATOMIC_ACQUIRE);
		while (self.nr_replayed < nr && self.nr_replayed < MAX_DEFERRED) {
			const struct trace_event *event = &self.deferred[self.nr_replayed++];

			/* A handler that another has jumped out of may have left it blank. */
			if (!event->past_ns)
				continue;
			frames_account(&self.frames, event);
			if (is_call(event))
				__atomic_fetch_sub(&runtime_self.log.ring.header->dropped, 1,
						   __ATOMIC_RELAXED);
		}
	} while (!__atomic_compare_exchange_n(&self.nr_deferred, &nr, 0, false, __ATOMIC_RELAXED,
					      __ATOMIC_RELAXED));
	self.nr_replayed = 0;
}

/* Whether a handler has jumped out of the hook that made the thread busy. */
static bool is_abandoned(uintptr_t stack)
{
	return self.hook_stack && is_ready() &&
	       frames_depth(&self.frames, stack) <
		       frames_depth(&self.frames, self.hook_stack) + MIN_NESTING &&
	       !frames_is_on_signal_stack(stack);
}

static HOT void stop_being_busy(void)
{
	runtime_leave(&runtime_self);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	self.hook_stack = 0;
}

/* As runtime_enter(), but with every register kept.  If it fails, so much for @event. */
static HOT bool begin(const struct trace_event *event, uintptr_t *slot)
{
	if (unlikely(runtime_self.is_off))
		return false;
	if (unlikely(runtime_self.is_busy) && !is_abandoned(event->stack)) {
		defer(*event, slot);
		return false;
	}
	/* In this order, no handler can jump out and leave the thread busy for good. */
	self.hook_stack = event->stack;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	runtime_self.is_busy = true;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (unlikely(!is_ready()) && !trace_call_out(get_ready, NULL)) {
		stop_being_busy();
		return false;
	}
	if (self.frames.counts.nr)
		trace_counts_pause(&self.frames.counts);
	if (unlikely(self.nr_deferred))
		replay();
	return true;
}

static HOT void end(void)
{
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (unlikely(self.nr_deferred))
		replay();
	if (self.frames.counts.nr)
		trace_counts_resume(&self.frames.counts);
	stop_being_busy();
}

/* As a thread or the process ends, no later call will find those that were left. */
static __attribute__((destructor)) void settle(void)
{
	const struct trace_event event = { TRACE_RETURN,
					   .stack = (uintptr_t)__builtin_dwarf_cfa() };

	if (!self.frames.nr || runtime_self.is_busy || !is_ready() || !begin(&event, NULL))
		return;
	frames_settle(&self.frames, &event);
	end();
}

void hooks_enter(const struct fetch_registers *registers, uintptr_t hook_return, uintptr_t *slot)
{
	struct trace_event event = {
		.kind = is_return_stub(*slot) ? TRACE_TAIL_CALL : TRACE_CALL,
		.function = (const struct plan_function *)(hook_return - PLAN_HOOK_RETURN) - 1,
		.stack = registers->stack,
		.returns_to = *slot,
		.registers = registers,
		.past_ns = 0,
	};

	if (unlikely(event.function == &trace_dummy_function)) {
		trace_counts_pause(&self.frames.counts);
		trace_counts_resume(&self.frames.counts);
		return;
	}
	if (!begin(&event, slot))
		return;
	if (divert_return(&event, slot))
		frames_call(&self.frames, &event);
	else
		count_drop();
	end();
}

static HOT void hook_return(uintptr_t stack, const struct fetch_registers *registers)
{
	/* With any member left out, the compiler may call memset(). */
	const struct trace_event event = { TRACE_RETURN, NULL, stack, 0, registers, 0 };

	if (!begin(&event, NULL))
		return;
	frames_return(&self.frames, &event);
	end();
}

void hooks_return(const struct fetch_registers *registers)
{
	hook_return(registers->stack, registers);
}

void hooks_return_early(uintptr_t stack)
{
	hook_return(stack, NULL);
}

static HOT void hook_instrumented(enum trace_event_kind kind, void *address, void *site,
				  void *stack)
{
	const struct trace_event event = { kind,
					   modules_function_at((uintptr_t)address),
					   (uintptr_t)stack,
					   (uintptr_t)site,
					   NULL,
					   0 };

	if (!event.function || !begin(&event, NULL))
		return;
	frames_account(&self.frames, &event);
	end();
}

/* NOLINTBEGIN(bugprone-reserved-identifier): -finstrument-functions calls these. */
EXPORT void __cyg_profile_func_enter(void *address, void *site);
EXPORT void __cyg_profile_func_exit(void *address, void *site);

void __cyg_profile_func_enter(void *address, void *site)
{
	hook_instrumented(TRACE_INSTRUMENTED_CALL, address, site, __builtin_dwarf_cfa());
}

void __cyg_profile_func_exit(void *address, void *site)
{
	hook_instrumented(TRACE_INSTRUMENTED_RETURN, address, site, __builtin_dwarf_cfa());
}
/* NOLINTEND(bugprone-reserved-identifier) */

void hooks_pause_counts(void)
{
	if (self.frames.counts.nr && is_ready())
		trace_counts_pause(&self.frames.counts);
}

void hooks_resume_counts(void)
{
	if (self.frames.counts.nr && is_ready())
		trace_counts_resume(&self.frames.counts);
}
