// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/message.h"
#include "base/status.h"
#include "launch/diagnose.h"
#include "launch/launch.h"

/*
 * One byte through the gate means "go", so that the end-of-file left by a dead
 * pfmon does not.  The answer is exec's errno, or end-of-file if it succeeded.
 */
static _Noreturn void run_child(int gate, char *const *argv)
{
	int error;
	char go;

	if (read(gate, &go, 1) != 1)
		_exit(STATUS_FAILED);
	execvp(argv[0], argv);
	error = errno;
	send(gate, &error, sizeof(error), MSG_NOSIGNAL);
	_exit(STATUS_CANNOT_RUN);
}

static bool silence(void)
{
	int null = open("/dev/null", O_WRONLY | O_CLOEXEC);

	return null >= 0 && dup2(null, STDOUT_FILENO) >= 0 && dup2(null, STDERR_FILENO) >= 0;
}

int launch_hold(struct launch *launch, char *const *argv, const struct inheritance *inherited,
		bool silent)
{
	int gate[2];
	pid_t pid;

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, gate))
		return fail_errno("cannot create a socket to hold the command");

	pid = fork();
	if (!pid) {
		close(gate[0]);
		if (inheritance_restore(inherited) || (silent && !silence()))
			_exit(STATUS_FAILED);
		run_child(gate[1], argv);
	}
	*launch = (struct launch){ .name = argv[0], .pid = pid < 0 ? 0 : pid, .gate = gate[0] };
	close(gate[1]);
	return pid < 0 ? fail_errno("cannot create a process for the command") : 0;
}

static void close_gate(struct launch *launch)
{
	if (launch->gate)
		close(launch->gate);
	launch->gate = 0;
}

/* A child that was killed at the gate is no failure here: it is reaped like any other. */
int launch_release(struct launch *launch)
{
	int error = 0;

	if (send(launch->gate, "", 1, MSG_NOSIGNAL) == 1)
		recv(launch->gate, &error, sizeof(error), 0);
	close_gate(launch);
	return error ? diagnose_exec(launch->name, error) : 0;
}

void launch_kill(const struct launch *launch, int signal)
{
	if (launch->pid)
		kill(launch->pid, signal);
}

/* A terminal sends these to its whole foreground process group. */
static bool is_from_keyboard(const struct signalfd_siginfo *info)
{
	return info->ssi_code == SI_KERNEL &&
	       (info->ssi_signo == SIGINT || info->ssi_signo == SIGQUIT);
}

void launch_forward(const struct launch *launch, const struct signalfd_siginfo *info)
{
	if (is_from_keyboard(info) && getpgid(launch->pid) == getpgrp())
		return;
	launch_kill(launch, (int)info->ssi_signo);
}

static bool reap(struct launch *launch, int flags)
{
	int status;

	if (!launch->pid)
		return true;
	if (waitpid(launch->pid, &status, flags) != launch->pid)
		return false;

	launch->pid = 0;
	launch->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	launch->exit_status = launch->signal ? STATUS_SIGNALLED + launch->signal :
					       WEXITSTATUS(status);
	return true;
}

bool launch_reap(struct launch *launch)
{
	return reap(launch, WNOHANG);
}

void launch_close(struct launch *launch)
{
	close_gate(launch);
	launch_kill(launch, SIGKILL);
	reap(launch, 0);
}
