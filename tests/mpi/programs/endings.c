// SPDX-License-Identifier: MIT
/* endings [abort|crash|kill]: three barriers, after which the last rank may end like that. */
#include <mpi.h>
#include <signal.h>
#include <string.h>

int main(int argc, char **argv)
{
	const char *ending = argc > 1 ? argv[1] : "";
	int rank, size;

	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	MPI_Comm_size(MPI_COMM_WORLD, &size);
	for (int i = 0; i < 3; i++)
		MPI_Barrier(MPI_COMM_WORLD);
	if (rank == size - 1 && !strcmp(ending, "abort"))
		MPI_Abort(MPI_COMM_WORLD, 5);
	if (rank == size - 1 && !strcmp(ending, "crash"))
		raise(SIGSEGV);
	if (rank == size - 1 && !strcmp(ending, "kill"))
		kill(0, SIGKILL);
	return MPI_Finalize();
}
