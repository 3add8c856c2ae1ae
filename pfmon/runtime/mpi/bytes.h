/* SPDX-License-Identifier: MIT */
/* How much a call has moved.  Ask only once it has succeeded: a bad type may be fatal. */
#ifndef PFMON_RUNTIME_MPI_BYTES_H
#define PFMON_RUNTIME_MPI_BYTES_H

#include <mpi.h>
#include <stdint.h>

static inline uint64_t bytes_of(MPI_Count count, MPI_Datatype type)
{
	MPI_Count size;

	if (count <= 0 || type == MPI_DATATYPE_NULL || PMPI_Type_size_x(type, &size) || size < 0)
		return 0;
	return (uint64_t)count * size;
}

/* Both MPIs keep bytes in a status, so the receive's own type, freed by now, is not needed. */
static inline uint64_t bytes_in(const MPI_Status *status)
{
	MPI_Count large;
	int count;

	if (!PMPI_Get_count(status, MPI_BYTE, &count) && count >= 0)
		return count;
	return PMPI_Get_elements_x(status, MPI_BYTE, &large) || large < 0 ? 0 : large;
}

#endif /* PFMON_RUNTIME_MPI_BYTES_H */
