/* SPDX-License-Identifier: MIT */
/*
 * A thread's open calls, and their records.  This is for accounting only: the program runs
 * the same if it is wrong.  Calls that were left by an exception or longjmp() are found by
 * their place on the stack, at the thread's next call or return.
 */
#ifndef PFMON_RUNTIME_TRACE_FRAMES_H
#define PFMON_RUNTIME_TRACE_FRAMES_H

#include "runtime/trace/clock.h"
#include "runtime/trace/counts.h"
#include "runtime/trace/entry.h"

struct trace_frame {
	const struct plan_function *function;
	uintptr_t stack; /* the caller's stack pointer; its own, if it is instrumented */
	uintptr_t depth; /* of @stack: see frames_depth() */
	uintptr_t returns_to;
	uint32_t nr_tail_calls; /* that led to it, in a row */
	bool is_instrumented;	/* it came from __cyg_profile_func_enter() */
	bool has_met_hook;	/* it is patched, and has called that too */
};

/* Starts as all zeroes. */
struct trace_frames {
	struct trace_frame *all; /* the outermost first */
	uint32_t nr;
	uint32_t room;
	uint32_t nr_inherited; /* from the parent, whose ring has them */
	uint32_t max_logged;
	uintptr_t stack_top;
	uintptr_t stack_size; /* so much of it is surely the thread's own */
	struct trace_clock clock;
	struct trace_counts counts;
};

enum trace_event_kind {
	TRACE_CALL,
	TRACE_TAIL_CALL,
	TRACE_RETURN,
	TRACE_INSTRUMENTED_CALL,
	TRACE_INSTRUMENTED_RETURN,
};

struct trace_event {
	enum trace_event_kind kind;
	const struct plan_function *function; /* not of a TRACE_RETURN */
	uintptr_t stack;
	uintptr_t returns_to;
	const struct fetch_registers *registers; /* or NULL */
	uint64_t past_ns;			 /* 0 if it is happening now */
};

/* How far down @stack is.  Stacks that lie above the thread's own wrap around to below it. */
static inline uintptr_t frames_depth(const struct trace_frames *frames, uintptr_t stack)
{
	return frames->stack_top - stack;
}

bool frames_is_on_signal_stack(uintptr_t stack);

/* For each new ring of the thread, and at its exit.  They call libraries. */
bool frames_open(struct trace_frames *frames);
void frames_close(struct trace_frames *frames);

/* These need the thread's log, open and busy. */
void frames_call(struct trace_frames *frames, const struct trace_event *event);
void frames_return(struct trace_frames *frames, const struct trace_event *event);
void frames_settle(struct trace_frames *frames, const struct trace_event *event);
void frames_account(struct trace_frames *frames, const struct trace_event *event);

#endif /* PFMON_RUNTIME_TRACE_FRAMES_H */
