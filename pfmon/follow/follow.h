/* SPDX-License-Identifier: MIT */
/*
 * Keeps a session's rows in step with a family of threads, and knows which task
 * each row belongs to.  Unless follow_traces(), it only names the rows there are.
 */
#ifndef PFMON_FOLLOW_FOLLOW_H
#define PFMON_FOLLOW_FOLLOW_H

#include <pmu/pmu.h>

#include "follow/config.h"
#include "launch/launch.h"

/* What the user sees as one row for each event. */
struct task {
	size_t number; /* in order of birth */
	pid_t pid;
	pid_t tid;
	pid_t ppid;
	unsigned int exec_number; /* with split_exec: from 0 */
	char *command;
	bool has_ended;
};

struct follower;

/*
 * @session has a row for each thread so far.  They are the command of @launch,
 * which is still held; or, if @launch is NULL, threads that were running already.
 * If the session starts by itself at the command's exec, @counting is true.
 */
int follower_open(struct follower **follower, const struct follow_config *config,
		  struct pmu_session *session, struct launch *launch, bool counting);

/* Lets go of the threads that are left, unharmed.  NULL is ignored. */
void follower_close(struct follower *follower);

/* For each SIGCHLD, before launch_reap().  If it reaps the command itself, it tells the launch. */
int follower_handle_child(struct follower *follower, const struct signalfd_siginfo *info);

/* In place of pmu_session_start() and pmu_session_stop(), since triggers have a say too. */
int follower_set_counting(struct follower *follower, bool counting);

/* NULL for a row that is no thread's, or that is not to be shown. */
const struct task *follower_task(const struct follower *follower, size_t row);

/* What the user should know about the run, such as a trigger that never fired; or NULL. */
const char *follower_note(const struct follower *follower);

#endif /* PFMON_FOLLOW_FOLLOW_H */
