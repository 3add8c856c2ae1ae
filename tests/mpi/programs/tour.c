// SPDX-License-Identifier: MIT
/*
 * Two ranks make a few calls of each family.  tour.F90 and tour.py make the same ones, and
 * tour.cc is this file as C++.  Each receive has room for far more than arrives.
 */
#include <mpi.h>
#include <stdio.h>

#define ROOM 100

static int out[ROOM], in[ROOM];
static int rank, peer;

static void blocking(void)
{
	for (int count = 1; count <= 3; count++) {
		if (rank == 0)
			MPI_Send(out, count, MPI_INT, peer, count, MPI_COMM_WORLD);
		else
			MPI_Recv(in, ROOM, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
				 MPI_STATUS_IGNORE);
	}
}

static void non_blocking(void)
{
	MPI_Request requests[2];

	MPI_Irecv(in, ROOM, MPI_INT, MPI_ANY_SOURCE, 4, MPI_COMM_WORLD, &requests[0]);
	MPI_Isend(out, 5 + rank, MPI_INT, peer, 4, MPI_COMM_WORLD, &requests[1]);
	MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void persistent(void)
{
	MPI_Request request;
	int index;

	if (rank == 0)
		MPI_Recv_init(in, ROOM, MPI_INT, peer, 5, MPI_COMM_WORLD, &request);
	else
		MPI_Send_init(out, 7, MPI_INT, peer, 5, MPI_COMM_WORLD, &request);
	MPI_Start(&request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	MPI_Start(&request);
	MPI_Waitany(1, &request, &index, MPI_STATUS_IGNORE);
	MPI_Request_free(&request);
}

/* The ranks change places, so each one's peer has its own old number. */
static void matched_probe_in_reverse(void)
{
	MPI_Message message;
	MPI_Status status;
	MPI_Comm reverse;

	MPI_Comm_split(MPI_COMM_WORLD, 0, peer, &reverse);
	if (rank == 0) {
		MPI_Ssend(out, 9, MPI_INT, rank, 6, reverse);
	} else {
		MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, reverse, &message, &status);
		MPI_Mrecv(in, ROOM, MPI_INT, &message, &status);
		printf("tag %d from %d\n", status.MPI_TAG, status.MPI_SOURCE);
	}
	MPI_Comm_free(&reverse);
}

static void collectives(void)
{
	MPI_Bcast(out, 10, MPI_INT, 1, MPI_COMM_WORLD);
	MPI_Allreduce(MPI_IN_PLACE, out, 11, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
	MPI_Gather(out, 12, MPI_INT, in, 12, MPI_INT, 0, MPI_COMM_WORLD);
}

static void one_sided(void)
{
	MPI_Win window;

	MPI_Win_create(in, sizeof(in), sizeof(*in), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
	MPI_Win_fence(0, window);
	if (rank == 0)
		MPI_Put(out, 13, MPI_INT, peer, 0, 13, MPI_INT, window);
	MPI_Win_fence(0, window);
	MPI_Win_free(&window);
}

static void file_io(void)
{
	int mode = MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE;
	MPI_File file;

	MPI_File_open(MPI_COMM_SELF, rank ? "tour.1" : "tour.0", mode, MPI_INFO_NULL, &file);
	MPI_File_write_at(file, 0, out, 14, MPI_INT, MPI_STATUS_IGNORE);
	MPI_File_read_at(file, 0, in, ROOM, MPI_INT, MPI_STATUS_IGNORE);
	MPI_File_close(&file);
}

static void unlogged(void)
{
	MPI_Pcontrol(0);
	MPI_Barrier(MPI_COMM_WORLD);
	MPI_Pcontrol(1);
	MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
	MPI_Init(&argc, &argv);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	peer = 1 - rank;
	out[0] = 20 + rank;
	blocking();
	non_blocking();
	persistent();
	matched_probe_in_reverse();
	collectives();
	one_sided();
	file_io();
	unlogged();
	if (rank == 1)
		printf("read %d\n", in[0]);
	MPI_Finalize();
	return 0;
}
