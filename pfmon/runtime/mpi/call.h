/* SPDX-License-Identifier: MIT */
/*
 * One MPI call, from its wrapper's entry to its record.  While logging is off, calls are
 * still followed, so that the messages after them can be matched.
 */
#ifndef PFMON_RUNTIME_MPI_CALL_H
#define PFMON_RUNTIME_MPI_CALL_H

#include <pmu/record.h>

#include "runtime/base/thread.h"
#include "runtime/mpi/communicator.h"

#define CALL_MAX_FUNCTIONS 320

/* When a send or a receive was posted.  All that are posted in one pause share a place. */
struct order {
	uint64_t place;
	bool is_seen;
};

struct call {
	struct runtime_thread *thread;
	struct definitions *definitions;
	struct pmui_call head;
	uint64_t end_ns;
	bool is_logged;
	int error;
	struct order order; /* of a point-to-point call */

	/* For the wrapper to fill in */
	struct communicator *comm; /* a reference */
	uint64_t sent;
	uint64_t received;
	int root; /* a world rank, or NO_RANK */
};

/* @index is the function's own.  NULL if the call is to be passed on and no more. */
struct call *call_begin(struct call *call, unsigned int index, const char *name,
			enum pmu_mpi_class class);

/* Takes the real function's result, and tells whether it succeeded. */
bool call_returned(struct call *call, int error);

void call_end(struct call *call);

/* Has it written out now, as one that never returns. */
void call_abandon(struct call *call);

/* Waits until the collector has read all of the thread's records. */
void call_flush(struct call *call);

/* Whether two threads may be in MPI at once, as is assumed until then. */
void call_expect_threads(bool are_concurrent);

/* What MPI_Pcontrol() does. */
void call_control(struct call *call, int level);

struct order call_next_order(const struct call *call);

/* One end of a message.  @peer is a rank in @comm. */
struct transfer {
	enum pmu_message_role role;
	struct communicator *comm;
	int peer;
	int tag;
	uint64_t bytes;
	struct order order;
};

void call_add_transfer(struct call *call, const struct transfer *transfer);

#endif /* PFMON_RUNTIME_MPI_CALL_H */
