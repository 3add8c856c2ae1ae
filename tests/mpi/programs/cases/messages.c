// SPDX-License-Identifier: MIT
/*
 * Every way to send, receive and complete a message, between three ranks.  It waits with
 * PMPI_ calls, which are not logged, so that a test or a probe succeeds at its first try.
 */
#include <sched.h>

#include "cases.h"

#define ROOM 1000

static char out[ROOM], in[4][ROOM];

static void await(MPI_Request request)
{
	int is_done;

	while (!PMPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE) && !is_done)
		sched_yield();
}

static void post(int count, int first_tag, MPI_Request *requests)
{
	for (int i = 0; i < count; i++)
		MPI_Irecv(in[i], ROOM, MPI_BYTE, MPI_ANY_SOURCE, first_tag + i, WORLD,
			  &requests[i]);
}

/* 0 to 1: six messages of 11 to 16 bytes */
static void send_modes(void)
{
	static char buffer[ROOM + 2 * MPI_BSEND_OVERHEAD];
	MPI_Request requests[3];

	if (rank == 1)
		post(2, 1, requests);
	PMPI_Barrier(WORLD);
	if (rank == 0) {
		PMPI_Buffer_attach(buffer, sizeof(buffer));
		MPI_Rsend(out, 11, MPI_BYTE, 1, 1, WORLD);
		MPI_Irsend(out, 12, MPI_BYTE, 1, 2, WORLD, &requests[0]);
		MPI_Bsend(out, 13, MPI_BYTE, 1, 3, WORLD);
		MPI_Ibsend(out, 14, MPI_BYTE, 1, 3, WORLD, &requests[1]);
		MPI_Ssend(out, 15, MPI_BYTE, 1, 3, WORLD);
		MPI_Issend(out, 16, MPI_BYTE, 1, 3, WORLD, &requests[2]);
		MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
	} else if (rank == 1) {
		MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
		for (int i = 0; i < 4; i++)
			MPI_Recv(in, ROOM, MPI_BYTE, 0, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
	}
}

static void complete_each_way(void)
{
	MPI_Request requests[4];
	int flag, count, indices[2];

	post(4, 21, requests);
	for (int i = 0; i < 4; i++)
		await(requests[i]);
	MPI_Test(&requests[3], &flag, MPI_STATUS_IGNORE);
	MPI_Testany(2, &requests[2], indices, &flag, MPI_STATUS_IGNORE);
	MPI_Testall(3, &requests[1], &flag, MPI_STATUSES_IGNORE);
	MPI_Testsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);

	post(1, 25, &requests[1]);
	MPI_Waitsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
	post(1, 26, &requests[1]);
	MPI_Waitany(2, requests, indices, MPI_STATUS_IGNORE);
	assert(flag && count == 1 && indices[0] == 1);
}

/* 0 to 2: six messages of 21 to 26 bytes */
static void completions(void)
{
	if (rank == 2)
		complete_each_way();
	for (int size = 21; rank == 0 && size <= 26; size++)
		MPI_Send(out, size, MPI_BYTE, 2, size, WORLD);
}

static void probe_each_way(void)
{
	MPI_Message message;
	MPI_Request request;
	int flag;

	MPI_Probe(1, 31, WORLD, MPI_STATUS_IGNORE);
	MPI_Iprobe(1, 31, WORLD, &flag, MPI_STATUS_IGNORE);
	MPI_Improbe(MPI_ANY_SOURCE, 31, WORLD, &flag, &message, MPI_STATUS_IGNORE);
	assert(flag);
	MPI_Imrecv(in, ROOM, MPI_BYTE, &message, &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	MPI_Mprobe(1, 31, WORLD, &message, MPI_STATUS_IGNORE);
	MPI_Mrecv(in, ROOM, MPI_BYTE, &message, MPI_STATUS_IGNORE);
}

/* 1 to 0: 31 and 32 bytes */
static void probes(void)
{
	if (rank == 0)
		probe_each_way();
	for (int size = 31; rank == 1 && size <= 32; size++)
		MPI_Send(out, size, MPI_BYTE, 0, 31, WORLD);
}

/* 2 to 1: 41 and 42 bytes, three times */
static void persistent(void)
{
	MPI_Request requests[2];

	if (rank == 0)
		return;
	if (rank == 2) {
		MPI_Send_init(out, 41, MPI_BYTE, 1, 41, WORLD, &requests[0]);
		MPI_Ssend_init(out, 42, MPI_BYTE, 1, 42, WORLD, &requests[1]);
	}
	for (int i = 0; rank == 1 && i < 2; i++)
		MPI_Recv_init(in[i], ROOM, MPI_BYTE, MPI_ANY_SOURCE, 41 + i, WORLD, &requests[i]);
	for (int i = 0; i < 3; i++) {
		MPI_Startall(2, requests);
		MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
	}
	/* It is inactive now, and receives nothing. */
	MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
	MPI_Request_free(&requests[0]);
	MPI_Request_free(&requests[1]);
}

/* To the next rank: 2 vectors of 3 x 2 ints, which are 48 bytes and span 96. */
static void ring_of_vectors(void)
{
	MPI_Datatype vector;

	PMPI_Type_vector(3, 2, 5, MPI_INT, &vector);
	PMPI_Type_commit(&vector);
	MPI_Sendrecv(out, 2, vector, (rank + 1) % 3, 51, in, 10, vector, MPI_ANY_SOURCE, 51, WORLD,
		     MPI_STATUS_IGNORE);
	PMPI_Type_free(&vector);
}

/* To the previous rank, which is the next one in a copy of the reversed world: 52 bytes */
static void ring_in_reverse(void)
{
	MPI_Comm reverse, copy;

	MPI_Comm_split(WORLD, 0, -rank, &reverse);
	MPI_Comm_dup(reverse, &copy);
	MPI_Comm_free(&reverse);
	MPI_Sendrecv_replace(in, 52, MPI_BYTE, (2 - rank + 1) % 3, 51, MPI_ANY_SOURCE, MPI_ANY_TAG,
			     copy, MPI_STATUS_IGNORE);
	MPI_Comm_free(&copy);
}

/* 0 to 2, the second rank of the other side: 61 bytes */
static void between_groups(void)
{
	MPI_Comm side, bridge;

	MPI_Comm_split(WORLD, rank > 0, rank, &side);
	MPI_Intercomm_create(side, 0, WORLD, rank == 0, 61, &bridge);
	if (rank == 0)
		MPI_Send(out, 61, MPI_BYTE, 1, 0, bridge);
	if (rank == 2)
		MPI_Recv(in, ROOM, MPI_BYTE, MPI_ANY_SOURCE, 0, bridge, MPI_STATUS_IGNORE);
	MPI_Comm_free(&bridge);
	MPI_Comm_free(&side);
}

/* Rank 0 alone: no rank, a cancelled receive, and a send that fails. */
static void nothing_moves(void)
{
	MPI_Request request;

	MPI_Send(out, ROOM, MPI_BYTE, MPI_PROC_NULL, 0, WORLD);
	MPI_Recv(in, ROOM, MPI_BYTE, MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
	post(1, 71, &request);
	MPI_Cancel(&request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	PMPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
	assert(MPI_Send(out, ROOM, MPI_BYTE, 99, 0, WORLD) != MPI_SUCCESS);
	assert(MPI_Send(out, ROOM, MPI_DATATYPE_NULL, 1, 0, WORLD) != MPI_SUCCESS);
}

void messages(void)
{
	send_modes();
	completions();
	probes();
	persistent();
	ring_of_vectors();
	ring_in_reverse();
	between_groups();
	if (rank == 0)
		nothing_moves();
}
