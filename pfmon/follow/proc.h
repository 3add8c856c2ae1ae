/* SPDX-License-Identifier: MIT */
/* What /proc says about a thread. */
#ifndef PFMON_FOLLOW_PROC_H
#define PFMON_FOLLOW_PROC_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/types.h>

#define SIGNAL_BIT(signal) (UINT64_C(1) << ((signal)-1))

struct proc_status {
	char name[64];
	char state;	 /* as ps shows it */
	bool has_memory; /* it loses that as it exits, some time before it is a zombie */
	pid_t pid;
	pid_t ppid;
	pid_t tracer;
	int nr_threads;
	/* SIGNAL_BIT()s */
	uint64_t pending;
	uint64_t pending_for_process;
	uint64_t ignored;
};

FILE *proc_open(pid_t tid, const char *file);

/* @pid, unless that thread has exited and another has not. */
pid_t proc_thread_with_memory(pid_t pid);

/* Through any thread that shows them, as a first thread that has exited does not.  Or NULL. */
FILE *proc_open_maps(pid_t pid);

/* Of a thread that is gone, the name is empty, the state is 0 and the parent is -1. */
struct proc_status proc_status(pid_t tid);

/* Their ids, ending with 0; or NULL.  The caller frees them. */
pid_t *proc_processes(void);
pid_t *proc_threads(pid_t pid);

/* With spaces between the arguments; NULL if there is none.  The caller frees it. */
char *proc_command_line(pid_t tid);

/* An AT_* value that the kernel gave the program, or 0. */
unsigned long proc_auxiliary_value(pid_t tid, unsigned long type);

#endif /* PFMON_FOLLOW_PROC_H */
