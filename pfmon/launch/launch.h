/* SPDX-License-Identifier: MIT */
/* The measured command: forked, held while its counters are set up, then released to exec. */
#ifndef PFMON_LAUNCH_LAUNCH_H
#define PFMON_LAUNCH_LAUNCH_H

#include <stdbool.h>
#include <sys/signalfd.h>
#include <sys/types.h>

#include "launch/inheritance.h"

/* All zeroes when there is no command. */
struct launch {
	const char *name;
	pid_t pid;	 /* 0 once it has ended */
	int gate;	 /* the socket that the child waits on; 0 once it is released */
	int exit_status; /* as a shell gives it */
	int signal;	 /* the one that killed it, or 0 */
	int (*tend)(void *tracer);
	void *tracer; /* NULL unless it is traced */
};

/* Forks a child that runs @file when released, and never if pfmon dies first. */
int launch_hold(struct launch *launch, const char *file, char *const *argv,
		const struct inheritance *inherited, bool silent);

/*
 * From now on, only the tracer waits for the command, and reports its end.  @tend
 * is called during launch_release(), in case a signal has stopped it before its exec;
 * SIGCHLD must be blocked by then.
 */
void launch_set_tracer(struct launch *launch, int (*tend)(void *tracer), void *tracer);

/* @status is waitpid()'s. */
void launch_set_ended(struct launch *launch, int status);

/* Returns 0 once the command runs, or else the exit status that says why it cannot. */
int launch_release(struct launch *launch);

void launch_kill(const struct launch *launch, int signal);

/* Passes on a signal that pfmon received, unless the command got it too. */
void launch_forward(const struct launch *launch, const struct signalfd_siginfo *info);

/* Whether the command has ended.  Does not wait. */
bool launch_reap(struct launch *launch);

/* Kills the child if it is still there. */
void launch_close(struct launch *launch);

#endif /* PFMON_LAUNCH_LAUNCH_H */
