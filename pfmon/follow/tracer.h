/* SPDX-License-Identifier: MIT */
/* Acts on what ptrace reports of a thread: births, execs, signals and deaths. */
#ifndef PFMON_FOLLOW_TRACER_H
#define PFMON_FOLLOW_TRACER_H

#include "follow/family.h"
#include "follow/pattern.h"

#define NR_RECENT 8

struct tracer {
	const struct follow_config *config;
	struct launch *launch;
	struct family family;
	struct patterns patterns;
	struct triggers triggers;
	bool has_executed; /* the command has */
	bool has_counted;  /* some program was accepted */
	bool is_leaving;   /* a thread that stops is let go */

	pid_t recent[NR_RECENT]; /* last resumed, and so the likeliest to stop next */
	size_t nr_resumed;
};

/* Begins to trace the held command, which counts in @row. */
int tracer_seize(struct tracer *tracer, size_t row);

/* Acts on the thread's news, if it is one of the family and has any.  Does not wait. */
int tracer_poll(struct tracer *tracer, pid_t tid);

/* Takes in a new thread whose creator was killed before it could report the birth. */
int tracer_adopt(struct tracer *tracer, pid_t tid);

#endif /* PFMON_FOLLOW_TRACER_H */
