/* SPDX-License-Identifier: MIT */
/* A case is a global function with no arguments, which all ranks call. */
#ifndef TESTS_MPI_CASES_H
#define TESTS_MPI_CASES_H

#include <assert.h>
#include <mpi.h>
#include <stddef.h>

#define WORLD MPI_COMM_WORLD

extern int rank;

#endif /* TESTS_MPI_CASES_H */
