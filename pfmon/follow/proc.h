/* SPDX-License-Identifier: MIT */
/* What /proc says about a thread. */
#ifndef PFMON_FOLLOW_PROC_H
#define PFMON_FOLLOW_PROC_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

struct proc_status {
	char name[64];
	pid_t pid;
	pid_t ppid;
	bool is_zombie;
};

FILE *proc_open(pid_t tid, const char *file);

/* Of a thread that is gone, the name is empty and the parent is -1. */
struct proc_status proc_status(pid_t tid);

/* With spaces between the arguments; NULL if there is none.  The caller frees it. */
char *proc_command_line(pid_t tid);

/* An AT_* value that the kernel gave the program, or 0. */
unsigned long proc_auxiliary_value(pid_t tid, unsigned long type);

#endif /* PFMON_FOLLOW_PROC_H */
