// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <stdio.h>

#include "../../../pfmon/runtime/base/problem.h"
#include "../../../pfmon/runtime/base/site.h"
#include "mock.h"

static void print_call(const char *function)
{
	Dl_info site;

	dladdr((void *)pfmon_mpi_site, &site);
	printf("%s from %s\n", function, site.dli_sname);
}

void pfmon_problem(const char *text)
{
	puts(text);
}

int MPI_Init(void)
{
	print_call(__func__);
	return PMPI_Init();
}

long MPI_Sendrecv(PARAMETERS)
{
	print_call(__func__);
	PMPI_Init();
	return PMPI_Sendrecv(ARGUMENTS);
}
