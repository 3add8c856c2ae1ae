// SPDX-License-Identifier: MIT
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "launch/signals.h"
#include "launch/stand_in.h"

void stand_in_die_of(int number)
{
	sigset_t set;

	prctl(PR_SET_DUMPABLE, 0);
	signal(number, SIG_DFL);
	sigemptyset(&set);
	sigaddset(&set, number);
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	raise(number);
	_exit(STATUS_SIGNALLED + number);
}

/* A terminal signals a whole group, and so does a launcher that has made one for its rank. */
static bool has_reached_command(const siginfo_t *info)
{
	return info->si_code == SI_KERNEL || (info->si_pid == getppid() && getpgrp() == getpid());
}

static _Noreturn void stand_in_for(pid_t child, const sigset_t *awaited)
{
	siginfo_t info;
	int status;

	while (waitpid(child, &status, WNOHANG) != child)
		if (sigwaitinfo(awaited, &info) > 0 && signals_is_passed_on(info.si_signo) &&
		    !has_reached_command(&info))
			kill(child, info.si_signo);
	if (WIFSIGNALED(status))
		stand_in_die_of(WTERMSIG(status));
	_exit(WEXITSTATUS(status));
}

int stand_in_leave_behind(void)
{
	struct signal_state inherited;
	sigset_t awaited;
	pid_t child;

	/* Whether a signal to the group is fatal is the command's business. */
	sigfillset(&awaited);
	sigdelset(&awaited, SIGTSTP);
	signals_save(&inherited);
	sigprocmask(SIG_BLOCK, &awaited, NULL);
	child = fork();
	if (child > 0)
		stand_in_for(child, &awaited);
	signals_restore(&inherited);
	if (child < 0)
		return fail_errno("cannot create a process for the recorder");
	/* If the stand-in alone is killed, the command is told. */
	prctl(PR_SET_PDEATHSIG, SIGHUP);
	return 0;
}

void stand_in_detach(void)
{
	setsid();
}
