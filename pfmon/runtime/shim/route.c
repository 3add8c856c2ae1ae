// SPDX-License-Identifier: MIT
/*
 * Sends each call that the program made to its wrapper, once, and all others to MPI.
 *
 * Fortran's bindings convert their arguments and call the C function, as MPI_Send or as
 * PMPI_Send.  So a binding's entry only notes who called it for what, and that C call is
 * logged in its place.  Whatever else a binding calls matches no note.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "runtime/base/site.h"
#include "runtime/shim/abi.h"
#include "runtime/shim/entry.h"
#include "runtime/shim/objects.h"

#define STATUS_LOADER_FAILED 127

__thread uintptr_t pfmon_mpi_site;
static __thread unsigned int noted_function; /* 0 if none */

/* The loader would have ended the program too, had the shim not defined the name. */
static void *find_or_exit(const char *name)
{
	void *address = objects_find(name);

	if (address)
		return address;
	dprintf(STDERR_FILENO, "%s: symbol lookup error: undefined symbol: %s\n",
		program_invocation_name, name);
	_exit(STATUS_LOADER_FAILED);
}

/* Another tool may define MPI_Send: behind the shim it is a binding, and ahead of it a program. */
static enum entry_kind kind_among_tools(const struct entry *entry, void *next, void *mpi)
{
	if (entry->name[0] == 'M')
		return objects_are_same(next, mpi) ? ENTRY_C : ENTRY_BINDING;
	return objects_is_shim(dlsym(RTLD_DEFAULT, entry->name + 1)) ? ENTRY_PROFILING : ENTRY_C;
}

/* Threads that race here store the same values.  A lock could deadlock with the loader's. */
static __attribute__((noinline)) void *resolve(struct entry *entry)
{
	int saved_errno = errno;
	void *next = find_or_exit(entry->name);
	void *mpi = objects_find("PMPI_Init") ?: next;
	void *wrapper = abi_find_wrapper(mpi, entry->name + (entry->name[0] == 'P'));

	objects_mark_internal(next);
	if (wrapper) {
		__atomic_store_n(&entry->wrapper, wrapper, __ATOMIC_RELAXED);
		__atomic_store_n(&entry->kind, kind_among_tools(entry, next, mpi),
				 __ATOMIC_RELAXED);
	}
	__atomic_store_n(&entry->next, next, __ATOMIC_RELEASE);
	dlerror();
	errno = saved_errno;
	return next;
}

void *shim_route(struct entry *entry, uintptr_t caller)
{
	void *next = __atomic_load_n(&entry->next, __ATOMIC_ACQUIRE) ?: resolve(entry);

	if (entry->kind != ENTRY_PROFILING && !objects_is_internal(caller)) {
		pfmon_mpi_site = caller;
		noted_function = entry->function;
	}
	if (entry->kind == ENTRY_BINDING || noted_function != entry->function)
		return next;
	noted_function = 0;
	return entry->wrapper ?: next;
}
