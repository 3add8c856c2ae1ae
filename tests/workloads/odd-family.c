// SPDX-License-Identifier: MIT
/*
 * odd-family thread-exec|vfork|traced COMMAND...
 * odd-family exit-group|killed
 *
 * What a tracer finds hard: COMMAND is run by a second thread, by a child of
 * vfork, or with its own children already traced; or the process exits with 7,
 * or is killed, while its threads are making more threads.
 */
#include <err.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

static void start_thread(void *(*run)(void *data), void *data)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, run, data))
		errx(1, "cannot create a thread");
	pthread_detach(thread);
}

static void *run_command(void *data)
{
	char **command = data;

	pthread_setname_np(pthread_self(), "executor");
	execvp(command[0], command);
	err(1, "%s", command[0]);
}

static void *breed(void *data)
{
	start_thread(breed, NULL);
	return NULL;
}

static int spawn(char **command)
{
	int status;
	pid_t pid;

	/* The C library does this with CLONE_VFORK. */
	if (posix_spawnp(&pid, command[0], NULL, NULL, command, environ) || wait(&status) < 0)
		errx(1, "cannot run %s", command[0]);
	return WEXITSTATUS(status);
}

/* As strace -f does, which leaves the command's children no room for another tracer. */
static int trace(char **command)
{
	int status;
	pid_t first = fork(), pid;

	if (!first) {
		if (ptrace(PTRACE_TRACEME, 0, NULL, NULL))
			err(1, "ptrace");
		run_command(command);
	}
	while ((pid = wait(&status)) > 0 && (pid != first || WIFSTOPPED(status))) {
		ptrace(PTRACE_SETOPTIONS, pid, NULL, PTRACE_O_TRACEFORK);
		ptrace(PTRACE_CONT, pid, NULL, NULL);
	}
	return WEXITSTATUS(status);
}

int main(int argc, char **argv)
{
	if (argc < 2)
		errx(2, "usage: odd-family SHAPE [COMMAND]...");
	if (!strcmp(argv[1], "vfork"))
		return spawn(argv + 2);
	if (!strcmp(argv[1], "traced"))
		return trace(argv + 2);
	if (!strcmp(argv[1], "thread-exec")) {
		start_thread(run_command, argv + 2);
		pause();
	}
	for (int i = 0; i < 8; i++)
		start_thread(breed, NULL);
	usleep(20000);
	if (!strcmp(argv[1], "killed"))
		raise(SIGKILL);
	return 7;
}
