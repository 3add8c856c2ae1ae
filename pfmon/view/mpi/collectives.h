/* SPDX-License-Identifier: MIT */
/* Finds how long the members of blocking collectives waited for each other to arrive. */
#ifndef PFMON_VIEW_MPI_COLLECTIVES_H
#define PFMON_VIEW_MPI_COLLECTIVES_H

#include "view/mpi/call.h"

enum collective_shape {
	COLLECTIVE_NONE, /* it is not blocking, or its members need only some of the others */
	COLLECTIVE_ONE_TO_ALL,
	COLLECTIVE_ALL_TO_ONE,
	COLLECTIVE_ALL_TO_ALL,
};

enum collective_shape collective_shape(const struct mpi_call *call);

/* One member's call. */
struct arrival {
	const struct thread *thread;
	uint64_t begin_ns;
	uint64_t end_ns;
	guint nth; /* of its calls on the communicator */
};

typedef void arrival_handler(void *data, const struct arrival *arrival, uint64_t wait_ns);

struct collectives *collectives_new(void);

/* Takes every call of every rank. */
void collectives_add(struct collectives *collectives, const struct thread *thread,
		     const struct mpi_call *call);

/* Frees @collectives.  Returns how many calls could not be paired with their fellows. */
uint64_t collectives_finish(struct collectives *collectives, arrival_handler *handle, void *data);

#endif /* PFMON_VIEW_MPI_COLLECTIVES_H */
