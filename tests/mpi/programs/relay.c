// SPDX-License-Identifier: MIT
/*
 * Passes a baton round the ranks, with wildcard receives, and marks each leg.
 * Prints each rank's monotonic clock in seconds.  Fails on a message that is not its own.
 */
#include <mpi.h>
#include <pmu/region.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define TAG 7

static void take(int from)
{
	MPI_Status status;
	int baton = -1, has_come;

	/* It may be seconds away, while the others look for this rank. */
	while (!PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_come, &status) &&
	       !has_come)
		usleep(2000);
	MPI_Recv(&baton, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
	if (baton != from || status.MPI_SOURCE != from || status.MPI_TAG != TAG)
		MPI_Abort(MPI_COMM_WORLD, 1);
}

static void mark(int leg)
{
	char name[32];

	snprintf(name, sizeof(name), "leg%d", leg);
	pmu_mark(name, 0);
}

int main(int argc, char **argv)
{
	struct timespec now;
	int rank, size;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	if (rank)
		take(rank - 1);
	mark(rank);
	MPI_Send(&rank, 1, MPI_INT, (rank + 1) % size, TAG, MPI_COMM_WORLD);
	if (!rank) {
		take(size - 1);
		mark(size);
	}
	clock_gettime(CLOCK_MONOTONIC, &now);
	printf("%d %lld\n", rank, (long long)now.tv_sec);
	MPI_Finalize();
	return 0;
}
