// SPDX-License-Identifier: MIT
/* endings [abort|crash|kill|spawn]: three barriers, after which the last rank may do that. */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* One child that is no rank, and one that is rank 0 of another world. */
static void spawn(const char *program)
{
	MPI_Comm children;

	if (!system("true"))
		MPI_Comm_spawn(program, MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF,
			       &children, MPI_ERRCODES_IGNORE);
}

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
	if (rank == size - 1 && !strcmp(ending, "spawn"))
		spawn(argv[0]);
	return MPI_Finalize();
}
