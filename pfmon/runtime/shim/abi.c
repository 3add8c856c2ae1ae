// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "runtime/base/problem.h"
#include "runtime/shim/abi.h"
#include "runtime/shim/objects.h"

struct abi {
	const char *name;
	const char *wrappers;
	const char *symbol;  /* which its mpi.h makes programs use */
	const char *version; /* in its file's name, and changed with the ABI */
};

static const struct abi abis[] = {
	{ "Open MPI", "mpi-ompi.so", "ompi_mpi_comm_world", ".so.40" },
	{ "MPICH", "mpi-mpich.so", "MPIR_Dup_fn", ".so.12" },
};

static void *wrappers;
static bool is_refused;

static void *open_beside_shim(const char *name)
{
	const char *shim = objects_path(abis), *slash = strrchr(shim, '/');
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%.*s%s", slash ? (int)(slash + 1 - shim) : 0, shim, name);
	return dlopen(path, RTLD_LAZY);
}

/* The code that talks to the collector is kept out of the shim, which every process loads. */
static void refuse(const char *mpi, const char *reason, const char *detail)
{
	typeof(pfmon_problem) *problem;
	char text[1024];
	void *library;

	if (__atomic_exchange_n(&is_refused, true, __ATOMIC_RELAXED))
		return;
	snprintf(text, sizeof(text), "calls to %s are not logged: %s%s", mpi, reason, detail);
	library = open_beside_shim("mpi-none.so");
	problem = library ? dlsym(library, "pfmon_problem") : NULL;
	if (problem)
		problem(text);
}

static const struct abi *identify(const char *path)
{
	void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
	char file[PATH_MAX];

	if (!library)
		return NULL;
	if (!realpath(path, file))
		snprintf(file, sizeof(file), "%s", path);
	for (const struct abi *abi = abis; abi < abis + ARRAY_SIZE(abis); abi++)
		if (strstr(basename(file), abi->version) && dlsym(library, abi->symbol))
			return abi;
	return NULL;
}

static void *load(const char *path)
{
	const struct abi *abi = identify(path);
	void *library;

	if (!abi) {
		refuse(path, "it is an unknown MPI, with neither MPICH's ABI nor Open MPI's", "");
		return NULL;
	}
	/* The wrappers take MPI's symbols from the global scope, where Python does not put them. */
	dlopen(path, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
	library = open_beside_shim(abi->wrappers);
	if (!library)
		refuse(abi->name, "build pfmon with that MPI's headers installed; ", dlerror());
	return library;
}

void *abi_find_wrapper(const void *mpi, const char *name)
{
	void *library = __atomic_load_n(&wrappers, __ATOMIC_ACQUIRE);

	if (!library && !__atomic_load_n(&is_refused, __ATOMIC_RELAXED))
		library = load(objects_path(mpi));
	if (!library)
		return NULL;
	objects_mark_internal(dlsym(library, "pfmon_problem"));
	__atomic_store_n(&wrappers, library, __ATOMIC_RELEASE);
	return dlsym(library, name);
}
