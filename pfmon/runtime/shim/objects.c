// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>

#include "runtime/shim/objects.h"

/* MPI, its bindings, the wrappers and another tool, with room for threads that race. */
#define MAX_INTERNAL 32

struct span {
	uintptr_t start;
	uintptr_t size; /* set last, with release */
};

struct nth_object {
	unsigned int to_skip;
	char path[PATH_MAX];
};

static struct span internal[MAX_INTERNAL];
static unsigned int nr_internal;

static Dl_info describe(const void *address)
{
	Dl_info info;

	return dladdr(address, &info) ? info : (Dl_info){ .dli_fname = "" };
}

const char *objects_path(const void *address)
{
	return describe(address).dli_fname;
}

bool objects_are_same(const void *one, const void *other)
{
	return describe(one).dli_fbase == describe(other).dli_fbase;
}

bool objects_is_shim(const void *address)
{
	return objects_are_same(address, internal);
}

static int copy_path(struct dl_phdr_info *object, size_t size, void *data)
{
	struct nth_object *nth = data;

	if (nth->to_skip--)
		return 0;
	snprintf(nth->path, sizeof(nth->path), "%s", object->dlpi_name);
	return 1;
}

/* A library that has the name stays open, since the shim will go on jumping there. */
static void *find_in(const char *path, const char *name)
{
	void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD), *address;

	if (!library)
		return NULL;
	address = dlsym(library, name);
	if (address && !objects_is_shim(address))
		return address;
	dlclose(library);
	return NULL;
}

void *objects_find(const char *name)
{
	void *address = dlsym(RTLD_NEXT, name);
	struct nth_object nth;

	if (address)
		dlopen(objects_path(address), RTLD_LAZY | RTLD_NOLOAD);
	/* One walk for each, since dlopen() inside a walk takes the loader's locks out of order. */
	for (unsigned int i = 1; !address; i++) {
		nth.to_skip = i;
		if (!dl_iterate_phdr(copy_path, &nth))
			break;
		address = find_in(nth.path, name);
	}
	return address;
}

static int widen_to_segment(struct dl_phdr_info *object, size_t size, void *data)
{
	struct span *span = data;

	for (int i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
		uintptr_t start = object->dlpi_addr + segment->p_vaddr;

		if (segment->p_type == PT_LOAD && span->start - start < segment->p_memsz) {
			*span = (struct span){ start, segment->p_memsz };
			return 1;
		}
	}
	return 0;
}

void objects_mark_internal(const void *address)
{
	struct span span = { .start = (uintptr_t)address };
	unsigned int slot;

	if (!dl_iterate_phdr(widen_to_segment, &span) || objects_is_internal(span.start))
		return;
	slot = __atomic_fetch_add(&nr_internal, 1, __ATOMIC_RELAXED);
	if (slot >= MAX_INTERNAL)
		return;
	internal[slot].start = span.start;
	__atomic_store_n(&internal[slot].size, span.size, __ATOMIC_RELEASE);
}

bool objects_is_internal(uintptr_t address)
{
	unsigned int nr = __atomic_load_n(&nr_internal, __ATOMIC_RELAXED);

	for (unsigned int i = 0; i < nr && i < MAX_INTERNAL; i++) {
		uintptr_t size = __atomic_load_n(&internal[i].size, __ATOMIC_ACQUIRE);

		if (size && address - internal[i].start < size)
			return true;
	}
	return false;
}
