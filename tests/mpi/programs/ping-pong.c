// SPDX-License-Identifier: MIT
/*
 * Usage: ping-pong ROUND-TRIPS
 *
 * Ranks 0 and 1 pass 8 bytes to and fro.  Prints the one-way latency in nanoseconds: the mean
 * of all of the trips, after a warm-up.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define WARM_UP_TRIPS 100

static void play(int rank, long trips)
{
	double ball = 0;

	while (rank < 2 && trips--) {
		if (rank == 0)
			MPI_Send(&ball, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
		MPI_Recv(&ball, 1, MPI_DOUBLE, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
		if (rank == 1)
			MPI_Send(&ball, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD);
	}
}

int main(int argc, char **argv)
{
	long trips = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
	double start;
	int rank;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	play(rank, WARM_UP_TRIPS);
	start = MPI_Wtime();
	play(rank, trips);
	if (rank == 0)
		printf("%.1f\n", (MPI_Wtime() - start) * 1e9 / 2 / (double)trips);
	MPI_Finalize();
	return 0;
}
