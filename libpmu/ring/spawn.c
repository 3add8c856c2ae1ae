// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/random.h>
#include <sys/wait.h>

#include "base/array.h"
#include "base/error.h"
#include "ring/mapping.h"
#include "ring/spawn.h"

#define STACK_SIZE (256 << 10)

struct job {
	char program[PATH_MAX];
	char key[sizeof(unsigned long long) * 2 + 1];
	posix_spawn_file_actions_t actions;
	int error;
};

/* From the library's directory: in a build directory, in PREFIX/lib, and in PREFIX/lib/TRIPLET. */
static const char *const ways_to_pfmon[] = { "pfmon", "../bin/pfmon", "../../bin/pfmon" };

static bool find_beside(char *program, const char *library)
{
	const char *directory = dirname(strdupa(library));

	for (size_t i = 0; i < ARRAY_SIZE(ways_to_pfmon); i++) {
		/* The final slash tells pfmon from the directory of its helpers. */
		int length = snprintf(program, PATH_MAX, "%s/%s/", directory, ways_to_pfmon[i]);

		if (length >= PATH_MAX || !access(program, F_OK))
			continue;
		program[length - 1] = '\0';
		if (!access(program, X_OK))
			return true;
	}
	return false;
}

/* The pfmon that was installed with this library, or else the one on PATH. */
static void find_pfmon(char *program)
{
	Dl_info self;

	if (!dladdr(ways_to_pfmon, &self) || !strstr(self.dli_fname, "libpmu.so") ||
	    !find_beside(program, self.dli_fname))
		snprintf(program, PATH_MAX, "pfmon");
}

/* Runs in a child that shares the caller's memory, and ends at once to leave pfmon an orphan. */
static int spawn_orphan(void *data)
{
	struct job *job = data;
	char *argv[] = { "pfmon", PMUI_COLLECTOR_VERB, job->key, NULL };

	job->error = posix_spawnp(NULL, job->program, &job->actions, NULL, argv, environ);
	return 0;
}

/* pfmon keeps all signals blocked, so that those which end the program leave it to report. */
static int run(struct job *job)
{
	char *stack = malloc(STACK_SIZE);
	sigset_t all, mask;
	pid_t pid;

	if (!stack)
		return ENOMEM;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &mask);
	pid = clone(spawn_orphan, stack + STACK_SIZE, CLONE_VM | CLONE_VFORK, job);
	if (pid < 0)
		job->error = errno;
	else
		waitpid(pid, NULL, __WCLONE);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	free(stack);
	return job->error;
}

/* Moves @fd out of the way of the numbers that pfmon expects. */
static int raise_descriptor(int fd)
{
	int high;

	if (fd < 0 || fd > PMUI_COLLECTOR_PIDFD)
		return fd;
	high = fcntl(fd, F_DUPFD_CLOEXEC, PMUI_COLLECTOR_PIDFD + 1);
	close(fd);
	return high;
}

static int run_with(struct job *job, int socket_fd, int pidfd)
{
	posix_spawn_file_actions_t *actions = &job->actions;
	int error = ENOMEM;

	posix_spawn_file_actions_init(actions);
	if (!posix_spawn_file_actions_adddup2(actions, socket_fd, PMUI_COLLECTOR_SOCKET) &&
	    !posix_spawn_file_actions_adddup2(actions, pidfd, PMUI_COLLECTOR_PIDFD) &&
	    !posix_spawn_file_actions_addclose(actions, STDIN_FILENO) &&
	    !posix_spawn_file_actions_addclosefrom_np(actions, PMUI_COLLECTOR_PIDFD + 1))
		error = run(job);
	posix_spawn_file_actions_destroy(actions);
	if (error)
		return pmui_fail(-EPIPE,
				 "cannot start '%s' as the collector: %s; put pfmon on PATH",
				 job->program, strerror(error));
	return 0;
}

static int run_on_socket(struct job *job, int socket_fd)
{
	int pidfd = raise_descriptor(pidfd_open(getpid(), 0));
	int err;

	if (pidfd < 0)
		return pmui_fail_system(-errno, "let the collector watch this process");
	err = run_with(job, socket_fd, pidfd);
	close(pidfd);
	return err;
}

int pmui_collector_spawn(struct pmui_link *link)
{
	struct job job = { .error = 0 };
	int socket_fd, err;

	if (getrandom(link, sizeof(*link), GRND_INSECURE) < 0)
		return pmui_fail_system(-errno, "name the collector's socket");
	socket_fd = raise_descriptor(pmui_socket_listen(link->socket_number));
	if (socket_fd < 0)
		return pmui_fail_system(-errno, "create the collector's socket");

	find_pfmon(job.program);
	snprintf(job.key, sizeof(job.key), "%llx", link->key);
	err = run_on_socket(&job, socket_fd);
	close(socket_fd);
	return err;
}
