// SPDX-License-Identifier: MIT
#include "mock.h"

int MPIR_Dup_fn;

int PMPI_Init(void)
{
	return 0;
}

/* Makes digits of its arguments. */
long PMPI_Sendrecv(PARAMETERS)
{
	const long digits[] = { ARGUMENTS };
	long number = 0;

	for (int n = 0; n < 10; n++)
		number = 10 * number + digits[n];
	return number;
}

int MPI_Init(void) __attribute__((weak, alias("PMPI_Init")));
long MPI_Sendrecv(PARAMETERS) __attribute__((weak, alias("PMPI_Sendrecv")));

/* It has no wrapper, and calls what has. */
void MPI_File_sync(void)
{
	MPI_Init();
	PMPI_Init();
}
