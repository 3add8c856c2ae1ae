// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <poll.h>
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
static _Noreturn void run_child(int gate, const char *file, char *const *argv)
{
	int error;
	char go;

	if (read(gate, &go, 1) != 1)
		_exit(STATUS_FAILED);
	execvp(file, argv);
	error = errno;
	send(gate, &error, sizeof(error), MSG_NOSIGNAL);
	_exit(STATUS_CANNOT_RUN);
}

static bool silence(void)
{
	int null = open("/dev/null", O_WRONLY | O_CLOEXEC);

	return null >= 0 && dup2(null, STDOUT_FILENO) >= 0 && dup2(null, STDERR_FILENO) >= 0;
}

int launch_hold(struct launch *launch, const char *file, char *const *argv,
		const struct inheritance *inherited, bool silent)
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
		run_child(gate[1], file, argv);
	}
	*launch = (struct launch){ .name = file, .pid = pid < 0 ? 0 : pid, .gate = gate[0] };
	close(gate[1]);
	return pid < 0 ? fail_errno("cannot create a process for the command") : 0;
}

static void close_gate(struct launch *launch)
{
	if (launch->gate)
		close(launch->gate);
	launch->gate = 0;
}

void launch_set_tracer(struct launch *launch, int (*tend)(void *tracer), void *tracer)
{
	launch->tend = tend;
	launch->tracer = tracer;
}

static int tend_until_readable(struct launch *launch, int signal_fd)
{
	struct pollfd fds[] = { { .fd = launch->gate, .events = POLLIN },
				{ .fd = signal_fd, .events = POLLIN } };
	struct signalfd_siginfo info;
	int err = 0;

	while (!err && !fds[0].revents) {
		if (fds[1].revents && read(signal_fd, &info, sizeof(info)) < 0)
			return fail_errno("cannot read a signal");
		err = launch->tend(launch->tracer);
		if (!err && poll(fds, 2, -1) < 0 && errno != EINTR)
			err = fail_errno("cannot wait for the command to start");
	}
	return err;
}

static int tend_until_answer(struct launch *launch)
{
	sigset_t set;
	int fd, err;

	sigemptyset(&set);
	sigaddset(&set, SIGCHLD);
	fd = signalfd(-1, &set, SFD_CLOEXEC);
	if (fd < 0)
		return fail_errno("cannot watch for signals");
	err = tend_until_readable(launch, fd);
	close(fd);
	/* The caller is owed those that were taken here. */
	raise(SIGCHLD);
	return err;
}

/* A child that was killed at the gate is no failure here: it is reaped like any other. */
int launch_release(struct launch *launch)
{
	int error = 0;

	if (send(launch->gate, "", 1, MSG_NOSIGNAL) == 1) {
		if (launch->tracer && tend_until_answer(launch))
			return STATUS_FAILED;
		recv(launch->gate, &error, sizeof(error), 0);
	}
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

void launch_set_ended(struct launch *launch, int status)
{
	launch->pid = 0;
	launch->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
	launch->exit_status = launch->signal ? STATUS_SIGNALLED + launch->signal :
					       WEXITSTATUS(status);
}

/* waitpid() alone would also take the stops that are meant for a tracing thread of pfmon's. */
static bool has_ended(pid_t pid)
{
	siginfo_t info = { 0 };

	return !waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) && info.si_pid &&
	       info.si_code != CLD_TRAPPED;
}

bool launch_reap(struct launch *launch)
{
	int status;

	if (launch->pid && !launch->tracer && has_ended(launch->pid) &&
	    waitpid(launch->pid, &status, WNOHANG) == launch->pid)
		launch_set_ended(launch, status);
	return !launch->pid;
}

void launch_close(struct launch *launch)
{
	/* Threads that are still traced must be reaped before their process can be. */
	pid_t whom = launch->tracer ? -1 : launch->pid, pid;
	int status;

	close_gate(launch);
	launch_kill(launch, SIGKILL);
	while (launch->pid && (pid = waitpid(whom, &status, __WALL)) > 0)
		if (pid == launch->pid && !WIFSTOPPED(status))
			launch_set_ended(launch, status);
}
