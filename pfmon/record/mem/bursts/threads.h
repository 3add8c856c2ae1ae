/* SPDX-License-Identifier: MIT */
/* The threads of a command and its descendants, as /proc shows them. */
#ifndef PFMON_RECORD_MEM_BURSTS_THREADS_H
#define PFMON_RECORD_MEM_BURSTS_THREADS_H

#include <stdbool.h>
#include <sys/types.h>

struct runner {
	pid_t pid;
	pid_t tid;
	int cpu;
};

struct threads;

struct threads *threads_new(pid_t command, bool is_first_only);
void threads_free(struct threads *threads);

/* Chooses at random among those that run or wait for a CPU.  False if there is none. */
bool threads_pick(struct threads *threads, struct runner *runner);

#endif /* PFMON_RECORD_MEM_BURSTS_THREADS_H */
