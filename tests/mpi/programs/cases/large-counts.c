// SPDX-License-Identifier: MIT
/* The forms that MPI 4 added, between two ranks. */
#include "cases.h"

#if MPI_VERSION >= 4
#define ROOM 100

static int out[ROOM], in[ROOM];

static void large_counts(void)
{
	const MPI_Count counts[] = { 4, 5 };
	const MPI_Aint places[] = { 0, 10 };
	MPI_Request requests[2];

	if (rank == 0)
		MPI_Send_c(out, 1, MPI_INT, 1, 0, WORLD);
	else
		MPI_Recv_c(in, ROOM, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE);
	MPI_Irecv_c(in, ROOM, MPI_INT, !rank, 0, WORLD, &requests[0]);
	MPI_Isend_c(out, 2, MPI_INT, !rank, 0, WORLD, &requests[1]);
	MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
	MPI_Bcast_c(out, 3, MPI_INT, 0, WORLD);
	MPI_Gatherv_c(out, counts[rank], MPI_INT, in, counts, places, MPI_INT, 0, WORLD);
}

static void persistent_collective(void)
{
	MPI_Request request;

	MPI_Allreduce_init(out, in, 6, MPI_INT, MPI_SUM, WORLD, MPI_INFO_NULL, &request);
	for (int i = 0; i < 2; i++) {
		MPI_Start(&request);
		MPI_Wait(&request, MPI_STATUS_IGNORE);
	}
	MPI_Request_free(&request);
}

void new_forms(void)
{
	large_counts();
	persistent_collective();
}
#endif
