/* SPDX-License-Identifier: MIT */
/* Compares this rank's clock with that of the first rank that logs. */
#ifndef PFMON_RUNTIME_MPI_CLOCK_H
#define PFMON_RUNTIME_MPI_CLOCK_H

#include "runtime/base/thread.h"

/*
 * To be called straight after MPI_Init.  Logs one comparison now and one from within
 * MPI_Finalize, or none if no other rank logs.
 */
void clock_synchronize(struct runtime_thread *thread);

#endif /* PFMON_RUNTIME_MPI_CLOCK_H */
