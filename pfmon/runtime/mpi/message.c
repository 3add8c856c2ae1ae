// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "runtime/mpi/message.h"

struct probe {
	struct handle handle;
	struct communicator *comm;
	struct order order;
};

static struct handles probes = HANDLES_INIT;

bool error_is(int error, int class)
{
#ifdef OPEN_MPI
	/* Its own codes are classes, and asking about a callback's would run the error handler. */
	return error == class;
#else
	int found;

	return error && !PMPI_Error_class(error, &found) && found == class;
#endif
}

void message_send(struct call *call, uint64_t bytes, int dest, int tag)
{
	if (dest == MPI_PROC_NULL)
		return;
	call->sent += bytes;
	call_add_transfer(call, &(struct transfer){ PMU_MESSAGE_SEND, call->comm, dest, tag, bytes,
						    call->order });
}

void message_receive(struct call *call, const MPI_Status *status)
{
	if (!message_was_taken(call->error) || status->MPI_SOURCE == MPI_PROC_NULL)
		return;
	call->received = call->error ? 0 : bytes_in(status);
	call_add_transfer(call,
			  &(struct transfer){ PMU_MESSAGE_RECEIVE, call->comm, status->MPI_SOURCE,
					      status->MPI_TAG, call->received, call->order });
}

void message_exchange(struct call *call, MPI_Count count, MPI_Datatype type, int dest, int tag,
		      const MPI_Status *status)
{
	if (message_was_taken(call->error))
		message_send(call, bytes_of(count, type), dest, tag);
	message_receive(call, status);
}

void probe_match(struct call *call, MPI_Message message)
{
	struct probe *probe = message == MPI_MESSAGE_NO_PROC ? NULL : malloc(sizeof(*probe));

	if (!probe)
		return;
	*probe = (struct probe){ .comm = communicator_hold(call->comm), .order = call->order };
	if (handles_add(&probes, &probe->handle, HANDLE(message)))
		return;
	communicator_put(probe->comm);
	free(probe);
}

void probe_claim(struct call *call, const MPI_Message *message)
{
	struct probe *probe = message ? handles_take(&probes, HANDLE(*message), HANDLES_NOW) : NULL;

	if (!probe)
		return;
	call->comm = probe->comm;
	call->order = probe->order;
	free(probe);
}
