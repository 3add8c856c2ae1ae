// SPDX-License-Identifier: MIT
/*
 * Stands in for the reader's own program in the manual's examples, whatever its
 * arguments.  It has the function that they name, a thread and a child.
 */
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/loop.h"

static __attribute__((noipa)) void *solve(void *unused)
{
	loop_instructions(1000000);
	return NULL;
}

int main(void)
{
	pthread_t thread;
	pid_t child;

	solve(NULL);
	if (pthread_create(&thread, NULL, solve, NULL) || pthread_join(thread, NULL))
		return 1;
	child = fork();
	if (!child)
		_exit(0);
	return child < 0 || waitpid(child, NULL, 0) != child;
}
