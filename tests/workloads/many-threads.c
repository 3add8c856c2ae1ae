// SPDX-License-Identifier: MIT
/*
 * many-threads N
 *
 * Starts N threads with small stacks, which are all alive at once and then exit.
 */
#include <err.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

/* The least that arm64's C library accepts. */
#define STACK_SIZE (128UL * 1024)

static pthread_barrier_t all_alive;

static void *run_thread(void *data)
{
	pthread_barrier_wait(&all_alive);
	return NULL;
}

int main(int argc, char **argv)
{
	unsigned int nr = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
	pthread_t *threads = nr ? calloc(nr, sizeof(*threads)) : NULL;
	pthread_attr_t attr;

	if (!threads)
		errx(2, "usage: many-threads N");
	pthread_barrier_init(&all_alive, NULL, nr + 1);
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, STACK_SIZE);
	pthread_attr_setguardsize(&attr, 0);

	for (unsigned int i = 0; i < nr; i++) {
		errno = pthread_create(&threads[i], &attr, run_thread, NULL);
		if (errno)
			err(1, "cannot create thread %u", i + 1);
	}
	pthread_barrier_wait(&all_alive);
	for (unsigned int i = 0; i < nr; i++)
		pthread_join(threads[i], NULL);
	free(threads);
	return 0;
}
