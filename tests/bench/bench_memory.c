// SPDX-License-Identifier: MIT
/*
 * Kernel memory per monitored thread, with 4 events: how much more the slab
 * caches grow for a thousand threads than they do for unmonitored ones.
 */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest.h"

#define NR_THREADS 1000

enum monitor {
	NOBODY,
	MODULE,
	PERF
};

struct crowd {
	enum monitor monitor;
	bool inherited; /* or else each thread counts for itself */
	pthread_barrier_t ready;
};

static double slab_bytes(void)
{
	FILE *file = fopen("/proc/slabinfo", "re");
	double total = 0, active, size;
	char line[512];

	if (!file)
		err(1, "/proc/slabinfo");
	while (fgets(line, sizeof(line), file)) {
		if (sscanf(line, "%*s %lf %*f %lf", &active, &size) == 2) /* NOLINT(cert-err34-c) */
			total += active * size;
	}
	fclose(file);
	return total;
}

static void start(const struct crowd *crowd)
{
	int fds[4];

	if (crowd->monitor == MODULE)
		start_module(4, crowd->inherited ? PMU_SESSION_INHERIT : 0);
	else if (crowd->monitor == PERF)
		start_perf(fds, 4, crowd->inherited);
}

static void *member(void *data)
{
	struct crowd *crowd = data;

	if (!crowd->inherited)
		start(crowd);
	pthread_barrier_wait(&crowd->ready);
	pause();
	return NULL;
}

static double gather(struct crowd *crowd)
{
	pthread_attr_t attr;
	pthread_t thread;
	double before;

	if (crowd->inherited)
		start(crowd);
	pthread_attr_init(&attr);
	pthread_attr_setstacksize(&attr, 256 << 10);
	pthread_barrier_init(&crowd->ready, NULL, NR_THREADS + 1);

	before = slab_bytes();
	for (int i = 0; i < NR_THREADS; i++) {
		if (pthread_create(&thread, &attr, member, crowd))
			errx(1, "cannot create a thread");
	}
	pthread_barrier_wait(&crowd->ready);
	/* Lets deferred frees finish. */
	sleep(1);
	return (slab_bytes() - before) / NR_THREADS;
}

static double bytes_per_thread(enum monitor monitor, bool inherited)
{
	double *result = mmap(NULL, sizeof(*result), PROT_READ | PROT_WRITE,
			      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int status;

	if (!fork()) {
		*result = gather(&(struct crowd){ .monitor = monitor, .inherited = inherited });
		_exit(0);
	}
	if (wait(&status) < 0 || status)
		errx(1, "the measurement failed");

	/* Empty slabs that are kept in reserve count as in use. */
	sleep(2);
	if (system("for s in /sys/kernel/slab/*/shrink; do echo 1 >$s; done")) /* NOLINT */
		errx(1, "cannot shrink the slab caches");
	return *result;
}

int main(void)
{
	const struct rlimit files = { 8 * NR_THREADS, 8 * NR_THREADS };
	double bare;

	if (setrlimit(RLIMIT_NOFILE, &files))
		err(1, "setrlimit");

	bytes_per_thread(NOBODY, true);
	bare = bytes_per_thread(NOBODY, true);
	report("Kernel bytes per thread that inherits a context",
	       bytes_per_thread(MODULE, true) - bare, bytes_per_thread(PERF, true) - bare, 2048,
	       false);
	report("Kernel bytes per thread with a context of its own",
	       bytes_per_thread(MODULE, false) - bare, bytes_per_thread(PERF, false) - bare, 2048,
	       false);
	return 0;
}
