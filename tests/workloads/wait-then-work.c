// SPDX-License-Identifier: MIT
/*
 * wait-then-work FIFO [churn]
 *
 * Starts three threads and prints "ready".  Once FIFO is opened for writing,
 * they, the first thread and one new thread take 1,000 page faults each.  With
 * "churn", short-lived threads are being born all the while.
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>

#include "support/faults.h"

#define NR_WAITING 3

static pthread_barrier_t go;

static void *work(void *wait)
{
	if (wait)
		pthread_barrier_wait(&go);
	touch_new_pages(1000);
	return NULL;
}

static pthread_t start(void *(*body)(void *), void *arg)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, body, arg))
		errx(1, "cannot create a thread");
	return thread;
}

static void *nap(void *unused)
{
	usleep(100);
	return NULL;
}

static void *churn(void *unused)
{
	for (;;)
		pthread_join(start(nap, NULL), NULL);
	return NULL;
}

int main(int argc, char **argv)
{
	pthread_t threads[NR_WAITING + 1];

	if (argc < 2)
		errx(2, "usage: wait-then-work FIFO [churn]");
	pthread_barrier_init(&go, NULL, NR_WAITING + 1);
	for (int i = 0; i < NR_WAITING; i++)
		threads[i] = start(work, &go);
	if (argc > 2)
		start(churn, NULL);
	puts("ready");
	fflush(stdout);

	if (open(argv[1], O_RDONLY) < 0)
		err(1, "%s", argv[1]);
	threads[NR_WAITING] = start(work, NULL);
	work(&go);
	for (int i = 0; i <= NR_WAITING; i++)
		pthread_join(threads[i], NULL);
	return 0;
}
