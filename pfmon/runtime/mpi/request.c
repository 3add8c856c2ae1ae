// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "runtime/mpi/message.h"
#include "runtime/mpi/request.h"

/* MPICH 4.0 gives MPI_Isendrecv() the status of some earlier request. */
#ifdef MPICH
#define EXCHANGE_OPERATION OPERATION_UNREPORTED_RECEIVE
#else
#define EXCHANGE_OPERATION OPERATION_RECEIVE
#endif

struct request {
	struct handle handle;
	enum operation operation;
	bool is_persistent;
	bool is_active;
	struct communicator *comm;
	int peer; /* as posted, so these may be wildcards */
	int tag;
	struct order order;
	uint64_t sent; /* by each start */
	uint64_t received;
	uint64_t room;	      /* of an exchange, or of a persistent receive */
	MPI_Comm comm_handle; /* of the latter */
};

static struct handles requests = HANDLES_INIT;

uint64_t requests_moment(void)
{
	return handles_moment(&requests);
}

static void destroy(struct request *request)
{
	if (request)
		communicator_put(request->comm);
	free(request);
}

static void keep(struct request *request, MPI_Request handle)
{
	if (!handles_add(&requests, &request->handle, HANDLE(handle)))
		destroy(request);
}

static void add(struct call *call, MPI_Request handle, struct request model)
{
	struct request *request = malloc(sizeof(*request));

	if (!request)
		return;
	*request = model;
	request->is_active = !model.is_persistent;
	request->comm = communicator_hold(call->comm);
	if (model.peer == MPI_PROC_NULL)
		*request = (struct request){ .is_persistent = model.is_persistent,
					     .comm = request->comm };
	keep(request, handle);
}

void request_track(struct call *call, MPI_Request handle, enum operation operation)
{
	add(call, handle, (struct request){ .operation = operation });
}

void request_send(struct call *call, MPI_Request handle, uint64_t bytes, int dest, int tag)
{
	message_send(call, bytes, dest, tag);
	add(call, handle,
	    (struct request){
		    .operation = OPERATION_SEND, .peer = dest, .tag = tag, .order = call->order });
}

void request_receive(struct call *call, MPI_Request handle, int source, int tag)
{
	add(call, handle,
	    (struct request){ .operation = OPERATION_RECEIVE,
			      .peer = source,
			      .tag = tag,
			      .order = call->order });
}

void request_exchange(struct call *call, MPI_Request handle, uint64_t room, int source, int tag)
{
	add(call, handle,
	    (struct request){ .operation = EXCHANGE_OPERATION,
			      .peer = source,
			      .tag = tag,
			      .order = call->order,
			      .room = room });
}

void request_prepare(struct call *call, MPI_Request handle)
{
	add(call, handle,
	    (struct request){
		    .is_persistent = true, .sent = call->sent, .received = call->received });
	call->sent = call->received = 0;
}

void request_prepare_send(struct call *call, MPI_Request handle, uint64_t bytes, int dest, int tag)
{
	add(call, handle,
	    (struct request){ .operation = OPERATION_SEND,
			      .is_persistent = true,
			      .peer = dest,
			      .tag = tag,
			      .sent = bytes });
}

void request_prepare_receive(struct call *call, MPI_Request handle, MPI_Comm comm, uint64_t room,
			     int source, int tag)
{
	add(call, handle,
	    (struct request){ .operation = OPERATION_RECEIVE,
			      .is_persistent = true,
			      .peer = source,
			      .tag = tag,
			      .room = room,
			      .comm_handle = comm });
}

static bool is_persistent_receive(const struct request *request)
{
	return request->is_persistent && request->operation == OPERATION_RECEIVE;
}

MPI_Comm request_communicator(MPI_Request handle)
{
	const struct request *request;
	MPI_Comm comm;

	pthread_mutex_lock(&requests.lock);
	request = handles_find(&requests, HANDLE(handle));
	comm = request && is_persistent_receive(request) ? request->comm_handle : MPI_COMM_NULL;
	pthread_mutex_unlock(&requests.lock);
	return comm;
}

static void add_transfer(struct call *call, const struct request *request,
			 enum pmu_message_role role)
{
	call_add_transfer(call, &(struct transfer){ role, request->comm, request->peer,
						    request->tag, request->sent, request->order });
}

void request_start(struct call *call, MPI_Request handle, uint64_t moment, MPI_Request new_handle)
{
	struct request *request = handles_take(&requests, HANDLE(handle), moment);

	if (!request)
		return;
	request->is_active = true;
	request->order = call_next_order(call);
	call->sent += request->sent;
	call->received += request->received;
	if (request->operation == OPERATION_SEND)
		add_transfer(call, request, PMU_MESSAGE_SEND);
	keep(request, new_handle);
}

static bool was_cancelled(const MPI_Status *status)
{
	int flag;

	return !PMPI_Test_cancelled(status, &flag) && flag;
}

static void receive_unreported(struct call *call, const struct request *request)
{
	static bool has_told;

	if (!__atomic_exchange_n(&has_told, true, __ATOMIC_RELAXED))
		runtime_problem(call->thread,
				"MPI did not say what MPI_Isendrecv received, so its buffer counts "
				"as filled, and with a wildcard its message is not matched");
	call->received += request->room;
	if (request->tag != MPI_ANY_TAG)
		call_add_transfer(call, &(struct transfer){ PMU_MESSAGE_RECEIVE, request->comm,
							    request->peer, request->tag,
							    request->room, request->order });
}

/* Open MPI may let a truncated persistent receive succeed, with the size that was sent. */
static uint64_t bytes_received(const struct request *request, const MPI_Status *status)
{
	uint64_t bytes = bytes_in(status);

	return request->is_persistent && bytes > request->room ? 0 : bytes;
}

static void receive(struct call *call, const struct request *request, const MPI_Status *status,
		    int error)
{
	const struct transfer transfer = {
		PMU_MESSAGE_RECEIVE,
		request->comm,
		request->peer == MPI_ANY_SOURCE ? status->MPI_SOURCE : request->peer,
		request->tag == MPI_ANY_TAG ? status->MPI_TAG : request->tag,
		error ? 0 : bytes_received(request, status),
		request->order,
	};

	call->received += transfer.bytes;
	call_add_transfer(call, &transfer);
}

static void settle(struct call *call, const struct request *request, const MPI_Status *status,
		   int error)
{
	if (!request->is_active || !message_was_taken(error))
		return;
	if (request->operation == OPERATION_SEND && was_cancelled(status))
		add_transfer(call, request, PMU_MESSAGE_SEND_CANCELLED);
	else if (request->operation == OPERATION_RECEIVE && !was_cancelled(status))
		receive(call, request, status, error);
	else if (request->operation == OPERATION_UNREPORTED_RECEIVE && !error)
		receive_unreported(call, request);
	else if (request->operation == OPERATION_READ && !error)
		call->received += bytes_in(status);
	else if (request->operation == OPERATION_WRITE && !error)
		call->sent += bytes_in(status);
}

void request_complete(struct call *call, MPI_Request handle, uint64_t moment, bool is_freed,
		      const MPI_Status *status, int error)
{
	struct request *request = handles_take(&requests, HANDLE(handle), moment);

	if (!request)
		return;
	settle(call, request, status, error);
	request->is_active = false;
	if (request->is_persistent && !is_freed)
		keep(request, handle);
	else
		destroy(request);
}

void request_forget(MPI_Request handle, uint64_t moment)
{
	destroy(handles_take(&requests, HANDLE(handle), moment));
}

/* Nobody will see it complete, but it takes a message, which later receives then cannot. */
static void abandon_receive(struct call *call, const struct request *request, MPI_Request handle)
{
	MPI_Status status = { 0 };
	int is_complete;

	if (!PMPI_Request_get_status(handle, &is_complete, &status) && is_complete)
		settle(call, request, &status, MPI_SUCCESS);
	else if (request->tag != MPI_ANY_TAG)
		add_transfer(call, request, PMU_MESSAGE_RECEIVE_UNSEEN);
}

void request_free(struct call *call, const MPI_Request *handle)
{
	struct request *request = handle ? handles_take(&requests, HANDLE(*handle), HANDLES_NOW) :
					   NULL;

	if (request && request->is_active && request->operation == OPERATION_RECEIVE)
		abandon_receive(call, request, *handle);
	destroy(request);
}
