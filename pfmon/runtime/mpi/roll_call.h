/* SPDX-License-Identifier: MIT */
/* Finds the other ranks that log, without the help of those that do not. */
#ifndef PFMON_RUNTIME_MPI_ROLL_CALL_H
#define PFMON_RUNTIME_MPI_ROLL_CALL_H

#include <mpi.h>

/*
 * To be called straight after MPI_Init.  Returns a private communicator of those ranks,
 * or MPI_COMM_NULL if none answered in time.
 */
MPI_Comm roll_call(void);

#endif /* PFMON_RUNTIME_MPI_ROLL_CALL_H */
