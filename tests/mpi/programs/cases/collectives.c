// SPDX-License-Identifier: MIT
/*
 * Each collective once, between three ranks, or else its MPI_I form.  Rank 1 is the root.
 * Arguments that the standard says are ignored are invalid.
 */
#include <stdbool.h>

#include "cases.h"

#define ROOT 1

#define CALL(blocking, immediate, ...)         \
	(is_blocking ?                         \
		 MPI_##blocking(__VA_ARGS__) : \
		 (MPI_##immediate(__VA_ARGS__, &request), MPI_Wait(&request, MPI_STATUS_IGNORE)))

static bool is_blocking;
static MPI_Request request;
static const int counts[] = { 1, 2, 3 }, places[] = { 0, 16, 32 };
static int out[100], in[100];

static void rooted(void)
{
	MPI_Datatype root_type = rank == ROOT ? MPI_INT : MPI_DATATYPE_NULL;
	const int *root_counts = rank == ROOT ? counts : NULL;

	CALL(Bcast, Ibcast, out, 5, MPI_INT, ROOT, WORLD);
	CALL(Reduce, Ireduce, out, in, 6, MPI_INT, MPI_SUM, ROOT, WORLD);
	CALL(Gather, Igather, out, 7, MPI_INT, in, 7, root_type, ROOT, WORLD);
	CALL(Scatter, Iscatter, out, 8, root_type, in, 8, MPI_INT, ROOT, WORLD);
	CALL(Gatherv, Igatherv, out, counts[rank], MPI_INT, in, root_counts, places, root_type,
	     ROOT, WORLD);
	CALL(Scatterv, Iscatterv, out, root_counts, places, root_type, in, counts[rank], MPI_INT,
	     ROOT, WORLD);
}

static void among_all(void)
{
	const MPI_Datatype types[] = { MPI_CHAR, MPI_SHORT, MPI_INT };
	const MPI_Datatype my_types[] = { types[rank], types[rank], types[rank] };
	const int my_counts[] = { counts[rank], counts[rank], counts[rank] };

	CALL(Barrier, Ibarrier, WORLD);
	CALL(Allgather, Iallgather, MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 2, MPI_INT, WORLD);
	CALL(Allgatherv, Iallgatherv, out, counts[rank], MPI_INT, in, counts, places, MPI_INT,
	     WORLD);
	CALL(Alltoall, Ialltoall, out, 3, MPI_INT, in, 3, MPI_INT, WORLD);
	CALL(Alltoallv, Ialltoallv, out, counts, places, MPI_INT, in, my_counts, places, MPI_INT,
	     WORLD);
	CALL(Alltoallw, Ialltoallw, out, counts, places, types, in, my_counts, places, my_types,
	     WORLD);
}

static void reductions(void)
{
	CALL(Allreduce, Iallreduce, out, in, 9, MPI_INT, MPI_SUM, WORLD);
	CALL(Reduce_scatter, Ireduce_scatter, out, in, counts, MPI_INT, MPI_SUM, WORLD);
	CALL(Reduce_scatter_block, Ireduce_scatter_block, out, in, 4, MPI_INT, MPI_SUM, WORLD);
	CALL(Scan, Iscan, out, in, 10, MPI_INT, MPI_SUM, WORLD);
	CALL(Exscan, Iexscan, out, in, 11, MPI_INT, MPI_SUM, WORLD);
}

/* On a line, whose ends have one neighbour each. */
static void among_neighbours(void)
{
	const int length = 3, is_periodic = 0;
	MPI_Comm line;

	MPI_Cart_create(WORLD, 1, &length, &is_periodic, 0, &line);
	CALL(Neighbor_alltoall, Ineighbor_alltoall, out, 12, MPI_INT, in, 12, MPI_INT, line);
	MPI_Comm_free(&line);
}

static void call_each(void)
{
	rooted();
	among_all();
	reductions();
	among_neighbours();
}

void collectives(void)
{
	is_blocking = true;
	call_each();
}

void non_blocking_collectives(void)
{
	is_blocking = false;
	call_each();
}
