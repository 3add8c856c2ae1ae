// SPDX-License-Identifier: MIT
/* Two ranks swap a number, with two call instructions on one source line. */
#include <mpi.h>

#define TWICE(call) ((call), (call))

int main(int argc, char **argv)
{
	MPI_Comm world = MPI_COMM_WORLD;
	int rank, n = 0;
	MPI_Status status;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(world, &rank);
	TWICE(MPI_Sendrecv_replace(&n, 1, MPI_INT, !rank, 0, !rank, 0, world, &status));
	return MPI_Finalize();
}
