// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

#include "base/hash.h"
#include "runtime/sync/board.h"
#include "runtime/sync/gomp.h"

#define MAX_LIBRARIES 16
#define CALLER_BITS   5

/* Each is written once.  Threads that race may each add the same library. */
static struct gomp libraries[MAX_LIBRARIES];
static bool is_filled[MAX_LIBRARIES];
static unsigned int nr_libraries;

/* The one that everybody sees, if there is one. */
static const struct gomp *global;

static __thread struct caller {
	uintptr_t address;
	const struct gomp *gomp;
} callers[1 << CALLER_BITS];

static void *open_holder(const void *address, int flags)
{
	Dl_info object;

	if (!dladdr(address, &object))
		return NULL;
	return dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | flags);
}

static bool fill(struct gomp *gomp, void *handle)
{
	Dl_info object, own;

#define LOOK_UP(function) gomp->function = dlsym(handle, #function);
	FOR_EACH_GOMP(LOOK_UP)
	return gomp->GOMP_barrier && dladdr(gomp->GOMP_barrier, &object) &&
	       dladdr(libraries, &own) && object.dli_fbase != own.dli_fbase;
}

/* From among what the object that holds @address depends on. */
static bool fill_for(struct gomp *gomp, uintptr_t address)
{
	void *handle = open_holder((void *)address, 0);
	bool is_found = handle && fill(gomp, handle);

	if (handle)
		dlclose(handle);
	return is_found;
}

struct nth_object {
	unsigned int nr_to_skip;
	uintptr_t address;
};

static int find_nth(struct dl_phdr_info *object, size_t size, void *data)
{
	struct nth_object *nth = data;

	nth->address = (uintptr_t)object->dlpi_phdr;
	return !nth->nr_to_skip--;
}

/* The caller is another object after a tail call, or leaves linking with libgomp to its user. */
static bool fill_from_any(struct gomp *gomp)
{
	for (unsigned int i = 0;; i++) {
		struct nth_object nth = { .nr_to_skip = i };

		if (!dl_iterate_phdr(find_nth, &nth))
			return false;
		if (fill_for(gomp, nth.address))
			return true;
	}
}

/* The library then stays loaded.  NULL if there is no more room. */
static const struct gomp *keep(const struct gomp *gomp)
{
	unsigned int i;

	for (i = 0; i < MAX_LIBRARIES; i++)
		if (__atomic_load_n(&is_filled[i], __ATOMIC_ACQUIRE) &&
		    libraries[i].GOMP_barrier == gomp->GOMP_barrier)
			return &libraries[i];
	i = __atomic_fetch_add(&nr_libraries, 1, __ATOMIC_RELAXED);
	if (i >= MAX_LIBRARIES)
		return NULL;
	open_holder(gomp->GOMP_barrier, RTLD_NODELETE);
	libraries[i] = *gomp;
	__atomic_store_n(&is_filled[i], true, __ATOMIC_RELEASE);
	return &libraries[i];
}

static void search(struct gomp *gomp, struct caller *caller, uintptr_t address)
{
	int saved_errno = errno;

	if (fill(gomp, RTLD_NEXT)) {
		__atomic_store_n(&global, keep(gomp), __ATOMIC_RELEASE);
	} else if (fill_for(gomp, address) || fill_from_any(gomp)) {
		*caller = (struct caller){ address, keep(gomp) };
	} else {
		/* The loader would have ended it likewise. */
		dprintf(STDERR_FILENO, "pfmon: the program calls libgomp, which is not loaded\n");
		_exit(127);
	}
	dlerror();
	errno = saved_errno;
}

void gomp_find(struct gomp *gomp, uintptr_t address)
{
	struct caller *caller = &callers[hash_index(address, CALLER_BITS)];
	const struct gomp *known = caller->address == address ?
					   caller->gomp :
					   __atomic_load_n(&global, __ATOMIC_ACQUIRE);

	if (known)
		*gomp = *known;
	else
		search(gomp, caller, address);
}
