// SPDX-License-Identifier: MIT
#include <stddef.h>
#include <sys/signalfd.h>

#include "base/message.h"
#include "launch/signals.h"

void signals_save(struct signal_state *inherited)
{
	/* While SIGCHLD is ignored, the kernel throws exit statuses away. */
	const struct sigaction by_default = { .sa_handler = SIG_DFL };

	sigprocmask(SIG_BLOCK, NULL, &inherited->mask);
	sigaction(SIGCHLD, &by_default, &inherited->sigchld);
}

void signals_restore(const struct signal_state *inherited)
{
	sigaction(SIGCHLD, &inherited->sigchld, NULL);
	sigprocmask(SIG_SETMASK, &inherited->mask, NULL);
}

static void fill_diverted(sigset_t *set, bool for_command)
{
	sigemptyset(set);
	sigaddset(set, SIGINT);
	sigaddset(set, SIGTERM);
	if (!for_command)
		return;
	sigaddset(set, SIGCHLD);
	sigaddset(set, SIGHUP);
	sigaddset(set, SIGQUIT);
	sigaddset(set, SIGUSR1);
	sigaddset(set, SIGUSR2);
}

void signals_survive_failed_writes(void)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGPIPE);
	sigaddset(&set, SIGXFSZ);
	sigprocmask(SIG_BLOCK, &set, NULL);
}

int signals_divert(bool for_command)
{
	sigset_t set;
	int fd;

	fill_diverted(&set, for_command);
	fd = signalfd(-1, &set, SFD_CLOEXEC);
	if (fd < 0)
		return fail_errno("cannot watch for signals");

	sigprocmask(SIG_BLOCK, &set, NULL);
	signals_survive_failed_writes();
	return fd;
}

bool signals_is_request_to_stop(int signal)
{
	sigset_t requests;

	fill_diverted(&requests, false);
	return sigismember(&requests, signal) == 1;
}

bool signals_is_passed_on(int signal)
{
	sigset_t diverted;

	fill_diverted(&diverted, true);
	return signal != SIGCHLD && sigismember(&diverted, signal) == 1;
}

bool signals_stop_is_pending(void)
{
	sigset_t requests, pending;

	fill_diverted(&requests, false);
	sigpending(&pending);
	sigandset(&pending, &pending, &requests);
	return !sigisemptyset(&pending);
}
