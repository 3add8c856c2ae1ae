/* SPDX-License-Identifier: MIT */
/* Sends, receives that are complete, and the probes that match a message ahead of its receive. */
#ifndef PFMON_RUNTIME_MPI_MESSAGE_H
#define PFMON_RUNTIME_MPI_MESSAGE_H

#include "runtime/mpi/bytes.h"
#include "runtime/mpi/call.h"

bool error_is(int error, int class);

/* A receive whose buffer was too small has failed, but has used up its message. */
static inline bool message_was_taken(int error)
{
	return error == MPI_SUCCESS || error_is(error, MPI_ERR_TRUNCATE);
}

void message_send(struct call *call, uint64_t bytes, int dest, int tag);

/* These two are for calls that have failed as well. */
void message_receive(struct call *call, const MPI_Status *status);
void message_exchange(struct call *call, MPI_Count count, MPI_Datatype type, int dest, int tag,
		      const MPI_Status *status);

void probe_match(struct call *call, MPI_Message message);

/* Gives @call the communicator and the order of the probe. */
void probe_claim(struct call *call, const MPI_Message *message);

#endif /* PFMON_RUNTIME_MPI_MESSAGE_H */
