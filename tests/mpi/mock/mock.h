/* SPDX-License-Identifier: MIT */
/* Just enough of an MPI to route calls through, on any architecture. */
#ifndef TESTS_MPI_MOCK_H
#define TESTS_MPI_MOCK_H

/* More than any architecture passes in registers. */
#define PARAMETERS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j
#define ARGUMENTS  a, b, c, d, e, f, g, h, i, j

int MPI_Init(void), PMPI_Init(void);
long MPI_Sendrecv(PARAMETERS), PMPI_Sendrecv(PARAMETERS);
void mpi_sendrecv_(long *result);
void MPI_File_sync(void);

#endif
