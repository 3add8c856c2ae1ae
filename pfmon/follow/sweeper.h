/* SPDX-License-Identifier: MIT */
/*
 * Finds the threads that have news.  SIGCHLD names one, but others' signals may
 * have merged with it, and asking for "any" makes the kernel walk all threads.
 * So the likely ones are asked at once, and all of them only at a pace that
 * keeps this a small share of the time.
 */
#ifndef PFMON_FOLLOW_SWEEPER_H
#define PFMON_FOLLOW_SWEEPER_H

#include <stdint.h>
#include <time.h>

#include "follow/tracer.h"

struct sweeper {
	struct tracer *tracer;
	timer_t timer;	 /* sends SIGCHLD when a sweep is due */
	uint64_t due_ns; /* 0 if none is */
	pid_t stranger;	 /* stopped, though nobody has reported its birth */
	uint64_t stranger_since_ns;
};

int sweeper_open(struct sweeper *sweeper, struct tracer *tracer);

/* For each SIGCHLD, with the id that it gave. */
int sweeper_handle(struct sweeper *sweeper, pid_t tid);

/* Lets go of every thread.  One that was never opened is ignored. */
void sweeper_close(struct sweeper *sweeper);

#endif /* PFMON_FOLLOW_SWEEPER_H */
