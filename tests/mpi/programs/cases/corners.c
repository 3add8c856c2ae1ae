// SPDX-License-Identifier: MIT
/*
 * Uses of MPI that are easy to log wrongly, for two ranks.  Sizes differ, so that
 * a sum shows which messages are in it.
 */
#include "cases.h"

#define MANY	  200
#define LARGE	  100000
#define OWN_ERROR 12345

static char out[MANY], in[MANY][MANY];
static int nr_errors;

static void pass(int size, int tag, MPI_Comm comm, int from, int to)
{
	if (rank == 0)
		MPI_Send(out, size, MPI_CHAR, to, tag, comm);
	else
		MPI_Recv(in, MANY, MPI_CHAR, from, tag, comm, MPI_STATUS_IGNORE);
}

void failures(void)
{
	MPI_Request request;

	MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
	MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
	assert(MPI_Send(out, 1, MPI_CHAR, 99, 0, WORLD));
	assert(MPI_Send(out, 1, MPI_DATATYPE_NULL, 0, 0, WORLD));
	assert(MPI_Send(out, 1, MPI_CHAR, 0, 0, MPI_COMM_NULL));
	assert(MPI_Wait(NULL, MPI_STATUS_IGNORE));
	if (rank == 0) {
		pass(8, 0, WORLD, 0, 1);
		pass(16, 0, WORLD, 0, 1);
	} else {
		assert(MPI_Recv(in, 1, MPI_CHAR, 0, 0, WORLD, MPI_STATUS_IGNORE));
		MPI_Irecv(in, 1, MPI_CHAR, 0, 0, WORLD, &request);
		assert(MPI_Waitall(1, &request, MPI_STATUSES_IGNORE));
	}
	pass(32, 0, WORLD, 0, 1);
}

/* The sends complete at once, and share a handle. */
void many(void)
{
	MPI_Request requests[MANY];

	for (int i = 0; i < MANY; i++) {
		if (rank == 0)
			MPI_Isend(out, i, MPI_CHAR, 1, i % 3, WORLD, &requests[i]);
		else
			MPI_Irecv(in[i], MANY, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD,
				  &requests[MANY - 1 - i]);
	}
	MPI_Waitall(MANY, requests, MPI_STATUSES_IGNORE);
}

void freed_early(void)
{
	MPI_Request request;
	MPI_Datatype type;
	MPI_Comm comm;

	MPI_Comm_split(WORLD, 0, -rank, &comm);
	MPI_Type_vector(5, 2, 3, MPI_CHAR, &type);
	MPI_Type_commit(&type);
	if (rank == 0)
		MPI_Isend(out, 13, MPI_CHAR, 0, 0, comm, &request);
	else
		MPI_Irecv(in, 2, type, MPI_ANY_SOURCE, 0, comm, &request);
	MPI_Type_free(&type);
	MPI_Comm_free(&comm);
	MPI_Wait(&request, MPI_STATUS_IGNORE);

	if (rank == 1) {
		MPI_Irecv(in[1], MANY, MPI_CHAR, 0, 0, WORLD, &request);
		MPI_Request_free(&request);
	}
	MPI_Barrier(WORLD);
	if (rank == 0)
		pass(1, 0, WORLD, 0, 1);
	pass(2, 0, WORLD, 0, 1);
}

/* Rank 0 makes some communicators alone, which must not change the keys of later ones. */
void communicators(void)
{
	MPI_Group self, world;
	MPI_Comm alone, comm[4];
	MPI_Request request;

	MPI_Comm_group(MPI_COMM_SELF, &self);
	MPI_Comm_group(WORLD, &world);
	if (rank == 0)
		MPI_Comm_create_group(WORLD, self, 0, &alone);
	MPI_Comm_create(WORLD, rank == 0 ? self : MPI_GROUP_EMPTY, &alone);
	MPI_Comm_create_group(WORLD, world, 0, &comm[0]);
	MPI_Comm_idup(WORLD, &comm[1], &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
	MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, !rank, 0, &comm[2]);
	MPI_Intercomm_merge(comm[2], !rank, &comm[3]);
	pass(1, 0, comm[0], 0, 1);
	pass(2, 0, comm[1], 0, 1);
	pass(4, 0, comm[2], 0, 0);
	pass(8, 0, comm[3], 1, 0);
	MPI_Bcast(out, 16, MPI_CHAR, rank == 0 ? MPI_ROOT : 0, comm[2]);
}

void ignored_arguments(void)
{
	const int counts[] = { 3, 5 }, offsets[] = { 0, 3 };

	if (rank == 0) {
		MPI_Gatherv(MPI_IN_PLACE, 77, MPI_DATATYPE_NULL, in, counts, offsets, MPI_CHAR, 0,
			    WORLD);
		MPI_Scatterv(out, counts, offsets, MPI_CHAR, MPI_IN_PLACE, 77, MPI_DATATYPE_NULL, 0,
			     WORLD);
	} else {
		MPI_Gatherv(out, 5, MPI_CHAR, NULL, NULL, NULL, MPI_DATATYPE_NULL, 0, WORLD);
		MPI_Scatterv(NULL, NULL, NULL, MPI_DATATYPE_NULL, in, 5, MPI_CHAR, 0, WORLD);
	}
	MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, in, (int[]){ 2, 2 }, offsets,
		      MPI_CHAR, WORLD);
}

/* Only the sender pauses, and then only the receiver. */
void pauses(void)
{
	for (int pauser = 0; pauser < 2; pauser++) {
		MPI_Pcontrol(rank != pauser);
		MPI_Pcontrol(2); /* only flushes */
		for (int i = 0; i < 5; i++)
			pass(1, 0, WORLD, 0, 1);
		MPI_Pcontrol(1);
		pass(50, 0, WORLD, 0, 1);
	}
}

void exchange(void)
{
#if MPI_VERSION >= 4
	MPI_Request request;

	MPI_Isendrecv(out, 3 + rank, MPI_CHAR, !rank, 7, in, 4 - rank, MPI_CHAR, !rank, 7, WORLD,
		      &request);
	MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
}

/* Its second start finds the first message still under way, so Open MPI changes the handle. */
void restarted(void)
{
	static char data[LARGE], buffer[2 * (LARGE + MPI_BSEND_OVERHEAD)];
	MPI_Request request;
	void *address;
	int size;

	if (rank == 0) {
		PMPI_Buffer_attach(buffer, sizeof(buffer));
		MPI_Bsend_init(data, LARGE, MPI_CHAR, 1, 0, WORLD, &request);
		for (int i = 0; i < 2; i++) {
			MPI_Start(&request);
			MPI_Wait(&request, MPI_STATUS_IGNORE);
		}
		MPI_Request_free(&request);
	}
	PMPI_Barrier(WORLD);
	for (int i = 0; rank == 1 && i < 2; i++)
		MPI_Recv(data, LARGE, MPI_CHAR, 0, 0, WORLD, MPI_STATUS_IGNORE);
	if (rank == 0)
		PMPI_Buffer_detach(&address, &size);
}

static void count_error(MPI_Comm *comm, int *error, ...)
{
	nr_errors++;
}

static void count_errors(void)
{
	MPI_Errhandler handler;

	nr_errors = 0;
	MPI_Comm_create_errhandler(count_error, &handler);
	MPI_Comm_set_errhandler(WORLD, handler);
	MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
	MPI_Errhandler_free(&handler);
}

/* Open MPI fails the first wait, and lets the second succeed. */
void truncated_persistent(void)
{
	MPI_Request requests[2];
	MPI_Status status;

	count_errors();
	for (int i = 0; rank == 0 && i < 2; i++)
		pass(8, 0, WORLD, 0, 1);
	PMPI_Barrier(WORLD);
	if (rank == 0)
		return;
	for (int i = 0; i < 2; i++)
		MPI_Recv_init(in[i], 1, MPI_CHAR, 0, 0, WORLD, &requests[i]);
	MPI_Startall(2, requests);
	assert(MPI_Waitall(1, &requests[0], MPI_STATUSES_IGNORE) && nr_errors == 1);
	MPI_Waitall(1, &requests[1], &status);
}

static int report_own_error(void *state, MPI_Status *status)
{
	return status->MPI_ERROR = OWN_ERROR;
}

static int cancel(void *state, int is_complete)
{
	return MPI_SUCCESS;
}

static int release(void *state)
{
	return MPI_SUCCESS;
}

/* MPI has never heard of this code, and must not be asked about it. */
void own_error(void)
{
	MPI_Request request;

	count_errors();
	MPI_Grequest_start(report_own_error, release, cancel, NULL, &request);
	MPI_Grequest_complete(request);
	assert(MPI_Wait(&request, MPI_STATUS_IGNORE) && nr_errors == 1);
}

#define TWICE(call) ((call), (call))

/* Two call instructions on one source line. */
void one_line(void)
{
	MPI_Status status;

	TWICE(MPI_Sendrecv_replace(in, 1, MPI_INT, !rank, 0, !rank, 0, WORLD, &status));
}
