// SPDX-License-Identifier: MIT
/* One-sided calls from rank 0 to rank 1, and file I/O by both. */
#include "cases.h"

#define ROOM   100
#define IGNORE MPI_STATUS_IGNORE

static int out[ROOM], in[ROOM];

static void access_passively(MPI_Win window)
{
	MPI_Request request;

	MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, window);
	MPI_Put(out, 2, MPI_INT, 1, 0, 2, MPI_INT, window);
	MPI_Put(out, 2, MPI_INT, MPI_PROC_NULL, 0, 2, MPI_INT, window);
	MPI_Get(in, 3, MPI_INT, 1, 10, 3, MPI_INT, window);
	MPI_Accumulate(out, 4, MPI_INT, 1, 20, 4, MPI_INT, MPI_SUM, window);
	MPI_Get_accumulate(out, 5, MPI_INT, in + 10, 5, MPI_INT, 1, 30, 5, MPI_INT, MPI_SUM,
			   window);
	MPI_Win_flush(1, window);
	MPI_Fetch_and_op(out, in, MPI_INT, 1, 40, MPI_NO_OP, window);
	MPI_Compare_and_swap(out, out + 1, in + 1, MPI_INT, 1, 41, window);
	MPI_Rput(out, 6, MPI_INT, 1, 50, 6, MPI_INT, window, &request);
	PMPI_Wait(&request, IGNORE);
	MPI_Win_unlock(1, window);
}

static void one_sided(void)
{
	MPI_Win window;
	int *base;

	MPI_Win_allocate(sizeof(in), sizeof(*in), MPI_INFO_NULL, WORLD, &base, &window);
	if (rank == 0)
		access_passively(window);
	MPI_Win_free(&window);
}

/* The file grows to 2 x 10 ints. */
static void file_io(void)
{
	MPI_Offset mine = 40L * rank;
	MPI_Request request;
	MPI_File file;

	MPI_File_open(WORLD, "shared", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
	MPI_File_write_at_all(file, mine, out, 10, MPI_INT, IGNORE);
	MPI_File_sync(file);
	PMPI_Barrier(WORLD);
	MPI_File_read_at(file, mine, in, ROOM, MPI_INT, IGNORE);
	MPI_File_read_all(file, in, 7, MPI_INT, IGNORE);
	PMPI_File_seek(file, mine, MPI_SEEK_SET);
	MPI_File_write(file, out, 8, MPI_INT, IGNORE);
	MPI_File_iread_at(file, mine, in, 9, MPI_INT, &request);
	MPI_Wait(&request, IGNORE);
	MPI_File_close(&file);
}

void windows_and_files(void)
{
	one_sided();
	file_io();
}
