// SPDX-License-Identifier: MIT
#include "runtime/mpi/bytes.h"
#include "runtime/mpi/collective.h"

/* A rank's part in a call that has a root.  In an intracommunicator, the root has both. */
struct part {
	bool is_root;
	bool is_leaf;
};

static MPI_Count count_of(const struct blocks *blocks, int i)
{
	if (!blocks->count_size)
		return blocks->count;
	if (blocks->count_size == sizeof(int))
		return ((const int *)blocks->counts)[i];
	return ((const MPI_Count *)blocks->counts)[i];
}

static uint64_t block(const struct blocks *blocks, int i)
{
	return bytes_of(count_of(blocks, i), blocks->types ? blocks->types[i] : blocks->type);
}

static uint64_t total(const struct blocks *blocks, int nr)
{
	uint64_t sum = 0;

	if (!blocks->count_size)
		return bytes_of(nr * blocks->count, blocks->type);
	for (int i = 0; i < nr; i++)
		sum += blocks->types ? block(blocks, i) : (uint64_t)count_of(blocks, i);
	return blocks->types ? sum : bytes_of(sum, blocks->type);
}

static int nr_peers(const struct call *call)
{
	return call->comm->nr_remote ?: call->comm->nr_local;
}

static struct part take_part(struct call *call, int root)
{
	const struct communicator *comm = call->comm;

	if (!comm || root == MPI_PROC_NULL)
		return (struct part){ 0 };
	if (root == MPI_ROOT) {
		call->root = communicator_world->rank;
		return (struct part){ .is_root = true };
	}
	call->root = communicator_peer(comm, root);
	return (struct part){ .is_root = !comm->nr_remote && root == comm->rank, .is_leaf = true };
}

void broadcast(struct call *call, const struct blocks *data, int root)
{
	struct part part = take_part(call, root);

	if (part.is_root)
		call->sent = block(data, 0);
	else if (part.is_leaf)
		call->received = block(data, 0);
}

void reduce(struct call *call, const struct blocks *data, int root)
{
	struct part part = take_part(call, root);

	if (part.is_leaf)
		call->sent = block(data, 0);
	if (part.is_root)
		call->received = block(data, 0);
}

/* In place, it lies among @all. */
static uint64_t own_block(const struct call *call, const void *buffer, const struct blocks *own,
			  const struct blocks *all)
{
	return buffer == MPI_IN_PLACE ? block(all, call->comm->rank) : block(own, 0);
}

void gather(struct call *call, const void *send_buffer, const struct blocks *out,
	    const struct blocks *in, int root)
{
	struct part part = take_part(call, root);

	if (part.is_leaf)
		call->sent = own_block(call, send_buffer, out, in);
	if (part.is_root)
		call->received = total(in, nr_peers(call));
}

void scatter(struct call *call, const struct blocks *out, const void *receive_buffer,
	     const struct blocks *in, int root)
{
	struct part part = take_part(call, root);

	if (part.is_root)
		call->sent = total(out, nr_peers(call));
	if (part.is_leaf)
		call->received = own_block(call, receive_buffer, in, out);
}

void all_gather(struct call *call, const void *send_buffer, const struct blocks *out,
		const struct blocks *in)
{
	if (!call->comm)
		return;
	call->sent = own_block(call, send_buffer, out, in);
	call->received = total(in, nr_peers(call));
}

void all_to_all(struct call *call, const void *send_buffer, const struct blocks *out,
		const struct blocks *in)
{
	if (!call->comm)
		return;
	call->received = total(in, nr_peers(call));
	call->sent = send_buffer == MPI_IN_PLACE ? call->received : total(out, nr_peers(call));
}

void exclusive_scan(struct call *call, const struct blocks *data)
{
	call->sent = block(data, 0);
	call->received = call->comm && call->comm->rank ? call->sent : 0;
}

void reduce_scatter(struct call *call, const struct blocks *data)
{
	if (!call->comm)
		return;
	call->sent = total(data, call->comm->nr_local);
	call->received = block(data, call->comm->rank);
}

/* A grid has a block for each side of each dimension, also where it ends. */
static void exchange_in_grid(struct call *call, MPI_Comm comm, const struct blocks *out,
			     const struct blocks *in)
{
	int nr_dimensions = 0, sides[2];

	PMPI_Cartdim_get(comm, &nr_dimensions);
	for (int i = 0; i < 2 * nr_dimensions; i++) {
		if (PMPI_Cart_shift(comm, i / 2, 1, &sides[0], &sides[1]) ||
		    sides[i % 2] == MPI_PROC_NULL)
			continue;
		call->sent += block(out, i);
		call->received += block(in, i);
	}
}

void neighbour_exchange(struct call *call, MPI_Comm comm, const struct blocks *out,
			const struct blocks *in)
{
	int topology, nr_in = 0, nr_out = 0, is_weighted;

	if (!call->comm || PMPI_Topo_test(comm, &topology))
		return;
	if (topology == MPI_CART) {
		exchange_in_grid(call, comm, out, in);
		return;
	}
	if (topology == MPI_DIST_GRAPH)
		PMPI_Dist_graph_neighbors_count(comm, &nr_in, &nr_out, &is_weighted);
	else if (topology == MPI_GRAPH &&
		 !PMPI_Graph_neighbors_count(comm, call->comm->rank, &nr_in))
		nr_out = nr_in;
	call->sent = total(out, nr_out);
	call->received = total(in, nr_in);
}

void neighbour_gather(struct call *call, MPI_Comm comm, const struct blocks *out,
		      const struct blocks *in)
{
	neighbour_exchange(call, comm, out, in);
	if (call->sent)
		call->sent = block(out, 0);
}
