// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdio.h>

#include "mock.h"

int main(void)
{
	long result;

	setbuf(stdout, NULL);
	errno = EDOM;
	result = MPI_Sendrecv(9, 8, 7, 6, 5, 4, 3, 2, 1, 9);
	printf("%ld%s\n", result, errno == EDOM ? "" : " and errno has changed");
	mpi_sendrecv_(&result);
	printf("%ld\n", result);
	MPI_File_sync();
	PMPI_Init();
	return MPI_Init();
}
