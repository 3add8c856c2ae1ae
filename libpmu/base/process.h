/* SPDX-License-Identifier: MIT */
/* Processes and their threads, as /proc shows them. */
#ifndef PMUI_BASE_PROCESS_H
#define PMUI_BASE_PROCESS_H

#include <stdbool.h>
#include <sys/types.h>

struct pmui_threads {
	pid_t *tids; /* in ascending order */
	size_t nr;
};

/* @tid itself, if that cannot be told. */
pid_t pmui_process_of(pid_t tid);

/* -ESRCH if there is no such thread, or it has exited. */
int pmui_thread_check(pid_t tid);

/* The threads of @tid's process.  The caller frees `tids` whatever the result. */
int pmui_threads_list(struct pmui_threads *threads, pid_t tid);
bool pmui_threads_include(const struct pmui_threads *all, const struct pmui_threads *some);

#endif
