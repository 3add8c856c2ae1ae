// SPDX-License-Identifier: MIT
/*
 * Nested regions in several threads.  They are idle unless the program is measured.
 *
 *	cc -O2 -pthread regions.c -o regions $(pkg-config --cflags --libs libpmu)
 *	pfmon --regions ./regions
 */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <pmu/region.h>

#define NR_THREADS 4
#define NR_STEPS   10
#define NR_CELLS   10000

struct worker {
	pthread_t thread;
	long cells[NR_CELLS];
	long total;
};

static void fill(long *cells, int step)
{
	pmu_region_begin("fill");
	for (int i = 0; i < NR_CELLS; i++)
		cells[i] = i + step;
	pmu_region_end("fill");
}

static long sum(const long *cells)
{
	PMU_REGION("sum"); /* to the end of the block */
	long total = 0;

	for (int i = 0; i < NR_CELLS; i++)
		total += cells[i];
	return total;
}

static void *work(void *data)
{
	PMU_REGION("work");
	struct worker *worker = data;

	for (int step = 0; step < NR_STEPS; step++) {
		pmu_mark("step", step);
		fill(worker->cells, step);
		worker->total += sum(worker->cells);
	}
	return NULL;
}

int main(void)
{
	static struct worker workers[NR_THREADS];
	long total = 0;

	for (int i = 0; i < NR_THREADS; i++) {
		int err = pthread_create(&workers[i].thread, NULL, work, &workers[i]);

		if (err) {
			fprintf(stderr, "regions: cannot start a thread: %s\n", strerror(err));
			return 1;
		}
	}
	for (int i = 0; i < NR_THREADS; i++) {
		pthread_join(workers[i].thread, NULL);
		total += workers[i].total;
	}
	printf("total: %ld\n", total);
	return 0;
}
