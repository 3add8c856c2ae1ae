/* SPDX-License-Identifier: MIT */
/* The threads of a command and its descendants, as /proc shows them. */
#ifndef PFMON_RECORD_MEM_BURSTS_THREADS_H
#define PFMON_RECORD_MEM_BURSTS_THREADS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#define SIGNAL_BIT(signal) (UINT64_C(1) << ((signal)-1))

struct runner {
	pid_t pid;
	pid_t tid;
	int cpu;
};

struct thread_status {
	char state; /* 0 if it has gone */
	pid_t tracer;
	/* SIGNAL_BIT()s */
	uint64_t pending;
	uint64_t pending_for_process;
	uint64_t ignored;
	uint64_t caught;
};

struct threads;

struct threads *threads_new(pid_t command, bool is_first_only);
void threads_free(struct threads *threads);

/* Chooses at random among those that run or wait for a CPU.  False if there is none. */
bool threads_pick(struct threads *threads, struct runner *runner);

struct thread_status thread_status(pid_t tid);

#endif /* PFMON_RECORD_MEM_BURSTS_THREADS_H */
