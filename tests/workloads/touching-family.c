// SPDX-License-Identifier: MIT
/*
 * Writes once to each page of an array, in a parent, in its child, and after its exec.
 *
 *	touching-family [wait]		with an argument, the parent then waits for a signal
 */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_PAGE_SIZE 65536

/* Each is too small for a huge page. */
#define ARRAY(name, nr_pages) \
	static volatile char name[(nr_pages)*MAX_PAGE_SIZE] __attribute__((aligned(MAX_PAGE_SIZE)))

ARRAY(in_parent, 7);
ARRAY(in_child, 5);
ARRAY(after_exec, 3);

static __attribute__((noinline)) void touch(volatile char *array, size_t size)
{
	for (size_t i = 0; i < size; i += MAX_PAGE_SIZE)
		array[i] = 1;
}

int main(int argc, char **argv)
{
	if (argc > 1 && !strcmp(argv[1], "executed")) {
		touch(after_exec, sizeof(after_exec));
		return 0;
	}
	touch(in_parent, sizeof(in_parent));
	if (argc > 1)
		pause();
	if (!fork()) {
		touch(in_child, sizeof(in_child));
		return 0;
	}
	wait(NULL);
	execl("/proc/self/exe", argv[0], "executed", NULL);
	return 1;
}
