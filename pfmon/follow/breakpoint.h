/* SPDX-License-Identifier: MIT */
/*
 * One breakpoint for each stopped thread, in its debug registers.  The program's
 * text is left alone, and neither a new thread nor a new program inherits it.
 */
#ifndef PFMON_FOLLOW_BREAKPOINT_H
#define PFMON_FOLLOW_BREAKPOINT_H

#include <stdbool.h>
#include <sys/types.h>

/* Whether a thread that resumes at its breakpoint would only hit it again. */
extern const bool breakpoint_needs_step;

/* Where a function will return to, and the stack pointer once it has. */
struct frame {
	unsigned long return_address;
	unsigned long stack;
};

/* These return -errno, and print nothing.  The address 0 removes the breakpoint. */
int breakpoint_set(pid_t tid, unsigned long address);
int breakpoint_read_stack(pid_t tid, unsigned long *stack);

/* The thread is at a function's first instruction. */
int breakpoint_read_frame(pid_t tid, struct frame *frame);

#endif /* PFMON_FOLLOW_BREAKPOINT_H */
