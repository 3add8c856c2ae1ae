/* SPDX-License-Identifier: MIT */
/* Finds where a trigger's code lies in a process. */
#ifndef PFMON_FOLLOW_LOCATE_H
#define PFMON_FOLLOW_LOCATE_H

#include <stdbool.h>
#include <sys/types.h>

/*
 * Looks in the program, and then in the libraries that are loaded so far.
 * Returns an enum symbol_result, and prints nothing.
 */
int locate(pid_t pid, const char *name, unsigned long *address);

/* Says why locate() gave @result, and fails. */
int locate_explain(pid_t pid, const char *name, int result);

/* Fails if the process runs the interpreter of a script that it was asked to run. */
int locate_refuse_script(pid_t pid);

#endif /* PFMON_FOLLOW_LOCATE_H */
