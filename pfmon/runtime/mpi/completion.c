// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <string.h>

#include "runtime/mpi/completion.h"
#include "runtime/mpi/message.h"
#include "runtime/mpi/request.h"

void batch_open(struct batch *batch, struct call *call, int count, const MPI_Request *handles,
		MPI_Status **statuses)
{
	MPI_Status *own = batch->few_statuses;

	batch->call = call;
	batch->count = 0;
	batch->handles = handles;
	batch->saved = batch->few_saved;
	batch->moment = requests_moment();
	batch->has_own_statuses = false;
	batch->memory = NULL;
	if (!handles || count <= 0)
		return;
	if (count > BATCH_INLINE) {
		own = batch->memory = malloc(count * (sizeof(MPI_Status) + sizeof(MPI_Request)));
		if (!own) {
			pmui_ring_count_drop(&call->thread->log.ring);
			return;
		}
		batch->saved = (MPI_Request *)(own + count);
	}
	batch->count = count;
	memcpy(batch->saved, handles, count * sizeof(MPI_Request));
	batch->has_own_statuses = statuses && *statuses == MPI_STATUSES_IGNORE;
	if (batch->has_own_statuses)
		*statuses = memset(own, 0, count * sizeof(*own));
}

void batch_close(struct batch *batch)
{
	free(batch->memory);
}

void start_all(struct batch *batch)
{
	for (int i = 0; i < batch->count; i++)
		request_start(batch->call, batch->saved[i], batch->moment, batch->handles[i]);
}

/*
 * Given statuses, Open MPI 4.1 puts a persistent receive's error there and reports success.
 * Without them it frees the requests that failed, and calls the first one's handler.
 */
void raise_hidden_errors(struct batch *batch, MPI_Request *handles, const MPI_Status *statuses)
{
#ifdef OPEN_MPI
	for (int i = 0; batch->has_own_statuses && i < batch->count; i++) {
		int error = statuses[i].MPI_ERROR;
		MPI_Comm comm = error ? request_communicator(handles[i]) : MPI_COMM_NULL;

		if (comm == MPI_COMM_NULL)
			continue;
		if (!batch->call->error)
			PMPI_Comm_call_errhandler(comm, error);
		batch->call->error = MPI_ERR_IN_STATUS;
		PMPI_Request_free(&handles[i]);
	}
#endif
}

static void complete(struct batch *batch, int i, const MPI_Status *status, int error)
{
	if (i < 0 || i >= batch->count || batch->saved[i] == MPI_REQUEST_NULL ||
	    error_is(error, MPI_ERR_PENDING))
		return;
	request_complete(batch->call, batch->saved[i], batch->moment,
			 batch->handles[i] == MPI_REQUEST_NULL, status, error);
	batch->saved[i] = MPI_REQUEST_NULL;
}

/* After a failure, only the handles tell which requests have gone. */
static void sweep(struct batch *batch)
{
	for (int i = 0; batch->call->error && i < batch->count; i++)
		if (batch->saved[i] != MPI_REQUEST_NULL && batch->handles[i] == MPI_REQUEST_NULL)
			request_forget(batch->saved[i], batch->moment);
}

void complete_one(struct batch *batch, const int *flag, const int *which, const MPI_Status *status)
{
	int error = batch->call->error;

	if (message_was_taken(error) && (!flag || *flag))
		complete(batch, which ? *which : 0, status, error);
	sweep(batch);
}

static bool has_statuses(const struct batch *batch)
{
	int error = batch->call->error;

	return batch->count && (!error || error_is(error, MPI_ERR_IN_STATUS));
}

/* MPI leaves that field alone unless the call fails. */
static int error_in(const struct batch *batch, const MPI_Status *status)
{
	return batch->call->error ? status->MPI_ERROR : MPI_SUCCESS;
}

void complete_all(struct batch *batch, const int *flag, const MPI_Status *statuses)
{
	if (has_statuses(batch) && (!flag || *flag || batch->call->error))
		for (int i = 0; i < batch->count; i++)
			complete(batch, i, &statuses[i], error_in(batch, &statuses[i]));
	sweep(batch);
}

void complete_some(struct batch *batch, const int *nr_done, const int *which,
		   const MPI_Status *statuses)
{
	if (has_statuses(batch) && *nr_done != MPI_UNDEFINED)
		for (int i = 0; i < *nr_done; i++)
			complete(batch, which[i], &statuses[i], error_in(batch, &statuses[i]));
	sweep(batch);
}
