// SPDX-License-Identifier: MIT
/* The wrappers, and the shorthand that calls.table uses. */
#include "runtime/mpi/collective.h"
#include "runtime/mpi/completion.h"
#include "runtime/mpi/job.h"
#include "runtime/mpi/message.h"
#include "runtime/mpi/request.h"

#define WRAPPER __attribute__((visibility("default")))

/* It also ends if an error handler throws, or the thread is cancelled. */
#define CALL(index, name, class)                                                                 \
	struct call storage;                                                                     \
	__attribute__((cleanup(end_call))) struct call *call = call_begin(&storage, index, name, \
									  class)

#define HEED(status)                     \
	MPI_Status own_status = { 0 };   \
	if (status == MPI_STATUS_IGNORE) \
	status = &own_status

#define BATCH(count, requests, statuses)                          \
	__attribute__((cleanup(batch_close))) struct batch batch; \
	batch_open(&batch, call, count, requests, statuses)

/* Once the handle is free, another thread may be given it.  So it is forgotten beforehand. */
#define RELEASE(map, pointer) \
	call->comm = pointer ? communicator_unbind(&map, HANDLE(*pointer)) : NULL

static struct handles windows = HANDLES_INIT, files = HANDLES_INIT;

static inline void end_call(struct call **call)
{
	if (*call)
		call_end(*call);
}

static uint64_t operand(MPI_Op op, MPI_Count count, MPI_Datatype type)
{
	return op == MPI_NO_OP ? 0 : bytes_of(count, type);
}

static void access_window(struct call *call, int target, uint64_t sent, uint64_t received)
{
	if (target == MPI_PROC_NULL)
		return;
	call->root = communicator_peer(call->comm, target);
	call->sent = sent;
	call->received = received;
}

#ifdef OPEN_MPI
#include "runtime/mpi/wrappers-ompi.h"
#else
#include "runtime/mpi/wrappers-mpich.h"
#endif
