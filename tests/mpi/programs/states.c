// SPDX-License-Identifier: MIT
/*
 * Rank 0 sends rank 1 five messages, the second and third while only rank 0 logs.  The last
 * one lands in 64 fresh pages, within a region that has touched 100 others.
 */
#include <mpi.h>
#include <pmu/region.h>
#include <sys/mman.h>
#include <unistd.h>

static int rank;

static char *fresh_pages(long count)
{
	size_t size = count * getpagesize();
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(pages, size, MADV_NOHUGEPAGE);
	return pages;
}

static void pass(void *buffer, int size)
{
	if (rank == 0)
		MPI_Send(buffer, size, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
	else
		MPI_Recv(buffer, size, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void fill(void)
{
	char *pages = fresh_pages(100);

	pmu_region_begin("fill");
	for (long i = 0; i < 100; i++)
		pages[i * getpagesize()] = 1;
	pass(fresh_pages(64), 64 * getpagesize());
	pmu_region_end("fill");
}

int main(int argc, char **argv)
{
	char buffer[8] = { 0 };

	MPI_Init(&argc, &argv);
	PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
	pass(buffer, 1);
	MPI_Pcontrol(rank == 0);
	pass(buffer, 2);
	pass(buffer, 4);
	MPI_Pcontrol(1);
	pass(buffer, 8);
	fill();
	pmu_mark("filled", rank);
	MPI_Finalize();
	return 0;
}
