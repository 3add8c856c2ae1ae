// SPDX-License-Identifier: MIT
#include "mock.h"

void mpi_sendrecv_(long *result)
{
	MPI_Init();
	PMPI_Init();
	*result = PMPI_Sendrecv(1, 2, 3, 4, 5, 6, 7, 8, 9, 1);
	MPI_Init();
}
