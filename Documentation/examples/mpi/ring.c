// SPDX-License-Identifier: MIT
/*
 * Each rank computes, and then passes a block to the next in a ring.  Rank 2 has four times
 * the work, and its lateness goes round.
 *
 *	mpicc -O2 -g ring.c -o ring $(pkg-config --cflags --libs libpmu)
 *	pfmon record --mpi -- mpiexec -n 4 ./ring
 *	pfmon report --format=html -o ring.html
 */
#include <mpi.h>
#include <time.h>

#include <pmu/region.h>

#define NR_STEPS   8
#define BLOCK_SIZE 512
#define SLOW_RANK  2
#define WORK_NS	   10000000L

/* A sleep stands for the work, so that the ranks need not have a CPU each. */
static void compute(int rank)
{
	struct timespec work = { .tv_nsec = rank == SLOW_RANK ? 4 * WORK_NS : WORK_NS };

	pmu_region_begin("compute");
	nanosleep(&work, NULL);
	pmu_region_end("compute");
}

static void pass_on(int rank, int nr_ranks, int step)
{
	static double out[BLOCK_SIZE], in[BLOCK_SIZE];
	int next = (rank + 1) % nr_ranks, previous = (rank + nr_ranks - 1) % nr_ranks;
	MPI_Request request;

	MPI_Isend(out, BLOCK_SIZE, MPI_DOUBLE, next, step, MPI_COMM_WORLD, &request);
	MPI_Recv(in, BLOCK_SIZE, MPI_DOUBLE, previous, step, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
	int rank, nr_ranks;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &nr_ranks);
	for (int step = 0; step < NR_STEPS; step++) {
		compute(rank);
		pass_on(rank, nr_ranks, step);
	}
	MPI_Finalize();
	return 0;
}
