/* SPDX-License-Identifier: MIT */
/*
 * The bytes of collective calls: what a rank's send buffer gives and its receive buffer gets,
 * by whatever route.  MPI_IN_PLACE changes neither.  An argument that MPI ignores on this
 * rank may be anything, and is never looked at.
 */
#ifndef PFMON_RUNTIME_MPI_COLLECTIVE_H
#define PFMON_RUNTIME_MPI_COLLECTIVE_H

#include "runtime/mpi/call.h"

/* A buffer's part for each rank. */
struct blocks {
	MPI_Count count;
	const void *counts; /* of ints, or of MPI_Counts */
	size_t count_size;  /* 0 if all have @count */
	MPI_Datatype type;
	const MPI_Datatype *types;
};

#define SAME(n, t)    (&(struct blocks){ .count = n, .type = t })
#define EACH(ns, t)   (&(struct blocks){ .counts = ns, .count_size = sizeof(*ns), .type = t })
#define TYPED(ns, ts) (&(struct blocks){ .counts = ns, .count_size = sizeof(*ns), .types = ts })

void broadcast(struct call *call, const struct blocks *data, int root);
void reduce(struct call *call, const struct blocks *data, int root);
void gather(struct call *call, const void *send_buffer, const struct blocks *out,
	    const struct blocks *in, int root);
void scatter(struct call *call, const struct blocks *out, const void *receive_buffer,
	     const struct blocks *in, int root);

void all_gather(struct call *call, const void *send_buffer, const struct blocks *out,
		const struct blocks *in);
void all_to_all(struct call *call, const void *send_buffer, const struct blocks *out,
		const struct blocks *in);
void exclusive_scan(struct call *call, const struct blocks *data);
void reduce_scatter(struct call *call, const struct blocks *data);

void neighbour_gather(struct call *call, MPI_Comm comm, const struct blocks *out,
		      const struct blocks *in);
void neighbour_exchange(struct call *call, MPI_Comm comm, const struct blocks *out,
			const struct blocks *in);

#endif /* PFMON_RUNTIME_MPI_COLLECTIVE_H */
