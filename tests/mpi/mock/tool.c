// SPDX-License-Identifier: MIT
#include <stdio.h>

#include "mock.h"

int MPI_Init(void)
{
	puts("tool");
	return PMPI_Init();
}
