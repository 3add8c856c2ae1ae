// SPDX-License-Identifier: MIT
/*
 * Particles in four threads.  Each thread has as many as the next, but those of the first
 * have the most neighbours.  The others wait for it at every step.
 *
 *	cc -O2 -g -pthread imbalance.c -o imbalance $(pkg-config --cflags --libs libpmu)
 *	pfmon record --sync --sample -g -- ./imbalance
 *	pfmon report --format=html -o imbalance.html
 */
#include <err.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>

#include <pmu/region.h>

#define NR_THREADS   4
#define NR_STEPS     6
#define NR_PARTICLES 6000
#define SHARE	     (NR_PARTICLES / NR_THREADS)
#define NR_SUBSTEPS  1000

static double position[NR_PARTICLES], force[NR_PARTICLES];
static pthread_barrier_t barrier;

/* The cloud is densest at its start. */
static int nr_neighbours(int i)
{
	return SHARE * 4 / (1 + 2 * (i / SHARE));
}

static __attribute__((noinline)) double pull_on(int i)
{
	double sum = 0;

	for (int j = 0; j < nr_neighbours(i); j++) {
		double gap = position[j] - position[i];

		sum += gap / (1 + gap * gap);
	}
	return sum;
}

static void move(int first)
{
	for (int substep = 0; substep < NR_SUBSTEPS; substep++)
		for (int i = first; i < first + SHARE; i++)
			position[i] += force[i] / (1e4 + position[i]);
}

static void take_step(int first)
{
	pmu_region_begin("forces");
	pmu_region_reads("position");
	pmu_region_writes("force");
	for (int i = first; i < first + SHARE; i++)
		force[i] = pull_on(i);
	pmu_region_end("forces");
	pthread_barrier_wait(&barrier);

	pmu_region_begin("move");
	pmu_region_reads("force");
	pmu_region_writes("position");
	move(first);
	pmu_region_end("move");
	pthread_barrier_wait(&barrier);
}

static void *simulate(void *data)
{
	int first = *(const int *)data;
	char name[16];

	snprintf(name, sizeof(name), "worker %d", first / SHARE);
	prctl(PR_SET_NAME, name);
	for (int step = 0; step < NR_STEPS; step++) {
		if (!first)
			pmu_mark("step", step);
		take_step(first);
	}
	return NULL;
}

int main(void)
{
	pthread_t threads[NR_THREADS];
	int firsts[NR_THREADS];

	for (int i = 0; i < NR_PARTICLES; i++)
		position[i] = i;
	pthread_barrier_init(&barrier, NULL, NR_THREADS);
	for (int i = 0; i < NR_THREADS; i++) {
		firsts[i] = i * SHARE;
		if (pthread_create(&threads[i], NULL, simulate, &firsts[i]))
			errx(1, "cannot start a thread");
	}
	for (int i = 0; i < NR_THREADS; i++)
		pthread_join(threads[i], NULL);
	printf("the first particle is at %.3f\n", position[0]);
	return 0;
}
