/* SPDX-License-Identifier: MIT */
/*
 * What each request stands for.  Those with nothing to tell are followed too, or a wait for
 * one might be taken for that of another thread's request, which had the handle before.
 */
#ifndef PFMON_RUNTIME_MPI_REQUEST_H
#define PFMON_RUNTIME_MPI_REQUEST_H

#include "runtime/mpi/call.h"

enum operation {
	OPERATION_OTHER,
	OPERATION_SEND,
	OPERATION_RECEIVE,
	OPERATION_UNREPORTED_RECEIVE, /* its status cannot be believed */
	OPERATION_READ,
	OPERATION_WRITE,
};

/* @call has started these. */
void request_track(struct call *call, MPI_Request handle, enum operation operation);
void request_send(struct call *call, MPI_Request handle, uint64_t bytes, int dest, int tag);
void request_receive(struct call *call, MPI_Request handle, int source, int tag);
/* The receiving half of MPI_Isendrecv(), whose buffer has @room bytes. */
void request_exchange(struct call *call, MPI_Request handle, uint64_t room, int source, int tag);

/* These are persistent.  The first takes @call's bytes away, to count them at each start. */
void request_prepare(struct call *call, MPI_Request handle);
void request_prepare_send(struct call *call, MPI_Request handle, uint64_t bytes, int dest, int tag);
void request_prepare_receive(struct call *call, MPI_Request handle, MPI_Comm comm, uint64_t room,
			     int source, int tag);

/* Open MPI gives a buffered send a @new_handle if its last message is still under way. */
void request_start(struct call *call, MPI_Request handle, uint64_t moment, MPI_Request new_handle);

/* Taken before a call that may free requests, it tells them from later ones with their handles. */
uint64_t requests_moment(void);

/*
 * @call has found it complete, and unless @is_freed it can be started again.  With an @error
 * that took no message, @status is not read.
 */
void request_complete(struct call *call, MPI_Request handle, uint64_t moment, bool is_freed,
		      const MPI_Status *status, int error);

/* The communicator of a persistent receive, or else MPI_COMM_NULL. */
MPI_Comm request_communicator(MPI_Request handle);

/* MPI has freed it after a failure. */
void request_forget(MPI_Request handle, uint64_t moment);

/* @call is about to free it, complete or not. */
void request_free(struct call *call, const MPI_Request *handle);

#endif /* PFMON_RUNTIME_MPI_REQUEST_H */
