/* SPDX-License-Identifier: MIT */
/* Chooses the wrappers that fit the program's MPI. */
#ifndef PFMON_RUNTIME_SHIM_ABI_H
#define PFMON_RUNTIME_SHIM_ABI_H

/*
 * The wrapper of the C function @name, or NULL.  The first call loads them, or tells the
 * collector why there are none.  @mpi is any address in the MPI library.
 */
void *abi_find_wrapper(const void *mpi, const char *name);

#endif /* PFMON_RUNTIME_SHIM_ABI_H */
