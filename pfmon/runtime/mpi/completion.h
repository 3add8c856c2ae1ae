/* SPDX-License-Identifier: MIT */
/* Works out which requests a call has started or completed, even if it has failed. */
#ifndef PFMON_RUNTIME_MPI_COMPLETION_H
#define PFMON_RUNTIME_MPI_COMPLETION_H

#include "runtime/mpi/call.h"

#define BATCH_INLINE 16

struct batch {
	struct call *call;
	int count;
	const MPI_Request *handles; /* the program's, which MPI changes */
	MPI_Request *saved;
	uint64_t moment;
	bool has_own_statuses;
	void *memory;
	MPI_Request few_saved[BATCH_INLINE];
	MPI_Status few_statuses[BATCH_INLINE];
};

/* Unless @statuses is NULL, it replaces MPI_STATUSES_IGNORE there. */
void batch_open(struct batch *batch, struct call *call, int count, const MPI_Request *handles,
		MPI_Status **statuses);
void batch_close(struct batch *batch);

void start_all(struct batch *batch);

/* MPI_Waitall() has succeeded.  Fails it if it would have failed with MPI_STATUSES_IGNORE. */
void raise_hidden_errors(struct batch *batch, MPI_Request *handles, const MPI_Status *statuses);

/* @flag and @which are NULL for a function that has none. */
void complete_one(struct batch *batch, const int *flag, const int *which, const MPI_Status *status);
void complete_all(struct batch *batch, const int *flag, const MPI_Status *statuses);
void complete_some(struct batch *batch, const int *nr_done, const int *which,
		   const MPI_Status *statuses);

#endif /* PFMON_RUNTIME_MPI_COMPLETION_H */
