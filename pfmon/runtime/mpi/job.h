/* SPDX-License-Identifier: MIT */
/* A rank's entry into its job, and its exit. */
#ifndef PFMON_RUNTIME_MPI_JOB_H
#define PFMON_RUNTIME_MPI_JOB_H

#include "runtime/mpi/call.h"

/* MPI_Init() has succeeded. */
void job_begin(struct call *call);

/* MPI_Finalize() is about to run. */
void job_end(struct call *call);

#endif /* PFMON_RUNTIME_MPI_JOB_H */
