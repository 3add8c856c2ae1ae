// SPDX-License-Identifier: MIT
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/trace/frames.h"
#include "runtime/trace/instance.h"
#include "runtime/trace/settings.h"
#include "runtime/trace/system_call.h"

#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define HOT		    inline __attribute__((always_inline))

#define FIRST_ROOM 1024

/* A loop of tail calls takes no stack, so past this each replaces the last. */
#define MAX_TAIL_CALLS 1000

/* Added to depths on a signal stack that is itself a local variable. */
#define SIGNAL_STACK_DEPTH ((uintptr_t)1 << 62)

#define MAIN_STACK_SIZE	  (64 << 20) /* the kernel maps nothing else so near */
#define THREAD_STACK_SIZE (12 << 10) /* the least there is, under the thread's descriptor */

/* An instrumented function's frame is not searched if it may be larger. */
#define MAX_SEARCH 4096

/* What pointer authentication leaves of a return address. */
#define ADDRESS_MASK (((uintptr_t)1 << 48) - 1)

static void find_stack(struct trace_frames *frames)
{
	struct rlimit limit = { 0 };

	if (gettid() == getpid()) {
		getrlimit(RLIMIT_STACK, &limit);
		frames->stack_top = getauxval(AT_RANDOM);
		frames->stack_size = MIN(limit.rlim_cur, MAIN_STACK_SIZE);
	} else {
		frames->stack_top = (uintptr_t)pthread_self();
		frames->stack_size = THREAD_STACK_SIZE;
	}
}

bool frames_open(struct trace_frames *frames)
{
	if (!frames->stack_top)
		find_stack(frames);
	frames->nr_inherited = frames->nr;
	frames->max_logged = trace_settings.max_depth ?: UINT32_MAX;
	trace_counts_close(&frames->counts);
	return trace_counts_open(&frames->counts);
}

void frames_close(struct trace_frames *frames)
{
	if (frames->all)
		munmap(frames->all, frames->room * sizeof(*frames->all));
	frames->all = NULL;
	frames->nr = frames->room = 0;
	trace_counts_close(&frames->counts);
}

static bool grow(void *data)
{
	struct trace_frames *frames = data;
	size_t size = frames->room * sizeof(*frames->all);
	void *all;

	if (size)
		all = mremap(frames->all, size, 2 * size, MREMAP_MAYMOVE);
	else
		all = mmap(NULL, FIRST_ROOM * sizeof(*frames->all), PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (all == MAP_FAILED)
		return false;
	frames->all = all;
	frames->room = 2 * frames->room ?: FIRST_ROOM;
	return true;
}

static bool make_room(void *size)
{
	return runtime_reserve(&runtime_self, PMUI_RECORD_CALL, 0, *(size_t *)size);
}

/* As runtime_reserve(), but the header is left to commit(). */
static HOT struct pmui_call_record *reserve(size_t size)
{
	struct pmui_ring *ring = &runtime_self.log.ring;

	if (unlikely(ring->head + size > ring->limit) &&
	    !trace_call_out(make_room, &(size_t){ size }))
		return NULL;
	return (void *)(ring->data + (ring->head & (ring->size - 1)));
}

static HOT void commit(struct pmui_call_record *record, struct pmui_record header)
{
	record->record = header;
	runtime_commit(&runtime_self, &header);
}

static HOT uint64_t time_of(struct trace_frames *frames, const struct trace_event *event)
{
	return event->past_ns ?: trace_clock_read(&frames->clock);
}

/* What one record is to hold. */
struct entry {
	enum pmui_record_kind kind;
	uint32_t id;
	const struct fetch *fetches;
	size_t nr_fetches;
	bool has_instance;
};

/* Fetching is kept out of the call's time. */
static void write_entry(struct trace_frames *frames, const struct trace_event *event,
			const struct entry *entry)
{
	const struct trace_counts *counts = &frames->counts;
	size_t size = sizeof(struct pmui_call_record) + counts->nr * sizeof(*counts->program);
	uint64_t time_ns = entry->kind == PMUI_RECORD_CALL ? 0 : time_of(frames, event);
	size_t room = fetch_room(entry->fetches, entry->nr_fetches) +
		      (entry->has_instance ? INSTANCE_MAX_ROOM : 0);
	struct pmui_call_record *record = reserve(roundup(size + room, 8));
	size_t fetched;

	if (!record)
		return;
	for (size_t i = 0; i < counts->nr; i++)
		record->counts[i] = counts->program[i];
	fetched = fetch_run(entry->fetches, entry->nr_fetches, event->registers,
			    (char *)record + size);
	if (entry->has_instance)
		fetched += instance_fetch(frames, (char *)record + size, fetched);
	size += fetched;
	record->time_ns = time_ns ?: time_of(frames, event);
	commit(record, (struct pmui_record){ entry->kind, howmany(size, 8), entry->id });
}

struct writing {
	struct trace_frames *frames;
	const struct trace_event *event;
	const struct entry *entry;
};

static bool write_entry_for(void *data)
{
	const struct writing *writing = data;

	write_entry(writing->frames, writing->event, writing->entry);
	return true;
}

static void log_in_full(struct trace_frames *frames, const struct trace_event *event,
			const struct entry *entry)
{
	if (trace_system_calls_spoil_vectors() && entry->nr_fetches)
		trace_call_keeping_vectors(write_entry_for,
					   &(struct writing){ frames, event, entry });
	else
		write_entry(frames, event, entry);
}

static HOT void log_briefly(struct trace_frames *frames, const struct trace_event *event,
			    enum pmui_record_kind kind, uint32_t id)
{
	struct pmui_call_record *record = reserve(sizeof(*record));

	if (unlikely(!record))
		return;
	record->time_ns = time_of(frames, event);
	commit(record, (struct pmui_record){ kind, sizeof(*record) / 8, id });
}

static HOT void log_call(struct trace_frames *frames, const struct trace_event *event)
{
	const struct plan_function *function = event->function;

	if (function->nr_entry_fetches || frames->counts.nr)
		log_in_full(frames, event,
			    &(struct entry){ PMUI_RECORD_CALL, function->id, plan_fetches(function),
					     function->nr_entry_fetches, function->instance });
	else
		log_briefly(frames, event, PMUI_RECORD_CALL, function->id);
}

/* An unwound function's library may be gone, and its plan with it. */
static HOT void log_return(struct trace_frames *frames, const struct trace_event *event,
			   enum pmui_record_kind kind, uint32_t index)
{
	const struct plan_function *function = frames->all[index].function;
	uint32_t level = index - frames->nr_inherited;

	if (kind == PMUI_RECORD_RETURN && function->nr_return_fetches)
		log_in_full(frames, event,
			    &(struct entry){ kind, level,
					     plan_fetches(function) + function->nr_entry_fetches,
					     function->nr_return_fetches, false });
	else if (frames->counts.nr)
		log_in_full(frames, event, &(struct entry){ kind, level, NULL, 0, false });
	else
		log_briefly(frames, event, kind, level);
}

static HOT struct trace_frame *innermost(const struct trace_frames *frames)
{
	return frames->nr ? &frames->all[frames->nr - 1] : NULL;
}

static HOT void pop(struct trace_frames *frames, const struct trace_event *event,
		    enum pmui_record_kind kind)
{
	uint32_t index = frames->nr - 1;

	if (unlikely(index < frames->nr_inherited))
		frames->nr_inherited = index;
	else if (index < frames->max_logged)
		log_return(frames, event, kind, index);
	frames->nr = index;
}

static void unwind_one(struct trace_frames *frames, const struct trace_event *event)
{
	pop(frames, event, PMUI_RECORD_UNWOUND);
}

static HOT void push(struct trace_frames *frames, const struct trace_event *event, uintptr_t depth,
		     uint32_t nr_tail_calls)
{
	if (unlikely(frames->nr == frames->room) && !trace_call_out(grow, frames)) {
		pmui_ring_count_drop(&runtime_self.log.ring);
		return;
	}
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): there is room, so it is there. */
	frames->all[frames->nr] = (struct trace_frame){
		.function = event->function,
		.stack = event->stack,
		.depth = depth,
		.returns_to = event->returns_to,
		.nr_tail_calls = nr_tail_calls,
		.is_instrumented = event->kind == TRACE_INSTRUMENTED_CALL,
	};
	if (frames->nr < frames->max_logged)
		log_call(frames, event);
	frames->nr++;
}

static bool is_on_signal_stack(void *address)
{
	stack_t stack = { .ss_flags = SS_DISABLE };

	system_call(SYS_sigaltstack, (long[6]){ 0, (long)&stack });
	return !(stack.ss_flags & SS_DISABLE) &&
	       (uintptr_t)address - (uintptr_t)stack.ss_sp < stack.ss_size;
}

/* A hook asks this to learn whether it is nested, so it calls nothing that may be traced. */
bool frames_is_on_signal_stack(uintptr_t stack)
{
	if (trace_system_calls_spoil_vectors())
		return trace_call_keeping_vectors(is_on_signal_stack, (void *)stack);
	return is_on_signal_stack((void *)stack);
}

/* It takes a system call, so it is for when frames seem to be dead. */
static uintptr_t true_depth(const struct trace_frames *frames, uintptr_t stack)
{
	uintptr_t depth = frames_depth(frames, stack);

	if (depth < SIGNAL_STACK_DEPTH && frames_is_on_signal_stack(stack))
		depth += SIGNAL_STACK_DEPTH;
	return depth;
}

/* Untraced code may have gone deeper than a dead frame, and written over its return address. */
static HOT bool is_overwritten(const struct trace_frames *frames, const struct trace_frame *frame,
			       const struct trace_event *event)
{
#ifdef __x86_64__
	return frame->depth < frames->stack_size &&
	       ((const uintptr_t *)frame->stack)[-1] != frame->returns_to &&
	       !frame->is_instrumented && !event->past_ns;
#else
	return false;
#endif
}

static HOT bool is_dead(const struct trace_frames *frames, const struct trace_event *event,
			uintptr_t depth)
{
	const struct trace_frame *frame = innermost(frames);

	return frame && (frame->depth >= depth + (event->kind == TRACE_TAIL_CALL) ||
			 is_overwritten(frames, frame, event));
}

/* Returns the event's depth. */
static uintptr_t unwind_for_call(struct trace_frames *frames, const struct trace_event *event)
{
	uintptr_t depth = true_depth(frames, event->stack);

	while (is_dead(frames, event, depth))
		unwind_one(frames, event);
	return depth;
}

/* The caller of a tail call stays open, and returns with its callee. */
static uint32_t count_tail_calls(struct trace_frames *frames, const struct trace_event *event)
{
	const struct trace_frame *caller = innermost(frames);
	struct trace_event early = *event;

	if (!caller || caller->stack != event->stack)
		return 0;
	if (caller->nr_tail_calls < MAX_TAIL_CALLS)
		return caller->nr_tail_calls + 1;
	early.registers = NULL;
	pop(frames, &early, PMUI_RECORD_RETURN);
	return MAX_TAIL_CALLS;
}

void frames_call(struct trace_frames *frames, const struct trace_event *event)
{
	uintptr_t depth = frames_depth(frames, event->stack);

	if (unlikely(is_dead(frames, event, depth)))
		depth = unwind_for_call(frames, event);
	push(frames, event, depth,
	     event->kind == TRACE_TAIL_CALL ? count_tail_calls(frames, event) : 0);
}

static HOT bool is_returning(const struct trace_frames *frames, const struct trace_event *event)
{
	const struct trace_frame *frame = innermost(frames);

	return frame && frame->stack == event->stack && !frame->is_instrumented;
}

static void unwind_for_return(struct trace_frames *frames, const struct trace_event *event)
{
	uintptr_t depth = true_depth(frames, event->stack);

	while (frames->nr && innermost(frames)->depth > depth && !is_returning(frames, event))
		unwind_one(frames, event);
}

/* There is no frame for setjmp()'s second return, or for a coroutine that was switched out. */
void frames_return(struct trace_frames *frames, const struct trace_event *event)
{
	if (unlikely(!is_returning(frames, event)))
		unwind_for_return(frames, event);
	while (is_returning(frames, event))
		pop(frames, event, PMUI_RECORD_RETURN);
}

/* Whatever a dead call has called is dead too, even if it does not look so. */
void frames_settle(struct trace_frames *frames, const struct trace_event *event)
{
	uintptr_t depth = true_depth(frames, event->stack);
	uint32_t nr = 0;

	while (nr < frames->nr && frames->all[nr].depth < depth &&
	       !is_overwritten(frames, &frames->all[nr], event))
		nr++;
	while (frames->nr > nr)
		unwind_one(frames, event);
}

/* A callee has saved its return address between its own stack pointer and its caller's. */
static bool has_called(const struct trace_frame *frame, const struct trace_event *event)
{
	const uintptr_t *low = (const uintptr_t *)event->stack;
	const uintptr_t *high = (const uintptr_t *)frame->stack;

	if (event->past_ns || frame->stack - event->stack > MAX_SEARCH)
		return true;
	while (high-- > low)
		if (!((*high ^ event->returns_to) & ADDRESS_MASK))
			return true;
	return false;
}

/* A function that is inlined has the return address of the one that it is in. */
static bool has_outlived(const struct trace_frames *frames, const struct trace_event *event,
			 uintptr_t depth)
{
	const struct trace_frame *frame = innermost(frames);

	if (!frame || frame->depth > depth)
		return frame;
	return frame->returns_to != event->returns_to && !has_called(frame, event);
}

/* Its depth is a little less than that of a patched function that it calls. */
static void call_instrumented(struct trace_frames *frames, const struct trace_event *event)
{
	uintptr_t depth = frames_depth(frames, event->stack) - 1;
	struct trace_frame *frame = innermost(frames);

	if (frame && frame->function == event->function && !frame->is_instrumented &&
	    !frame->has_met_hook) {
		frame->has_met_hook = true;
		return;
	}
	if (has_outlived(frames, event, depth)) {
		depth = true_depth(frames, event->stack) - 1;
		while (has_outlived(frames, event, depth))
			unwind_one(frames, event);
	}
	push(frames, event, depth, 0);
}

/*
 * The hook may be a tail call, so its stack pointer says little.  Its return address tells
 * the calls of a recursive function apart, unless they come from the same place.
 */
static void return_instrumented(struct trace_frames *frames, const struct trace_event *event)
{
	uint32_t nr = frames->nr;

	while (nr && (frames->all[nr - 1].function != event->function ||
		      frames->all[nr - 1].returns_to != event->returns_to))
		nr--;
	if (!nr)
		return;
	while (frames->nr > nr)
		unwind_one(frames, event);
	if (innermost(frames)->is_instrumented)
		pop(frames, event, PMUI_RECORD_RETURN);
}

void frames_account(struct trace_frames *frames, const struct trace_event *event)
{
	switch (event->kind) {
	case TRACE_CALL:
	case TRACE_TAIL_CALL:
		frames_call(frames, event);
		break;
	case TRACE_RETURN:
		frames_return(frames, event);
		break;
	case TRACE_INSTRUMENTED_CALL:
		call_instrumented(frames, event);
		break;
	case TRACE_INSTRUMENTED_RETURN:
		return_instrumented(frames, event);
		break;
	}
}
