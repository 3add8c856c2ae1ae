// SPDX-License-Identifier: MIT
/*
 * Usage: cases NAME...
 *
 * Runs the cases in turn, as one job.  Marks, at moments when no rank is in a call that is
 * logged, show where each begins.  With "threads" first, it asks for MPI_THREAD_MULTIPLE.
 */
#include <dlfcn.h>
#include <pmu/region.h>
#include <string.h>

#include "cases.h"

int rank;

static void mark(const char *name)
{
	PMPI_Barrier(WORLD);
	if (rank == 0)
		pmu_mark(name, 0);
	PMPI_Barrier(WORLD);
}

int main(int argc, char **argv)
{
	int level = MPI_THREAD_MULTIPLE;

	if (strcmp(argv[1], "threads") != 0)
		MPI_Init(&argc, &argv);
	else
		MPI_Init_thread(&argc, &argv, level, &level);
	assert(level == MPI_THREAD_MULTIPLE);
	PMPI_Comm_rank(WORLD, &rank);
	for (int i = 1; i < argc; i++) {
		void (*run)(void) = dlsym(RTLD_DEFAULT, argv[i]);

		assert(run);
		mark(argv[i]);
		run();
		PMPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
		PMPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
	}
	mark("end");
	return MPI_Finalize();
}
