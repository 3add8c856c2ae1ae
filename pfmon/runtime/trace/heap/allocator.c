// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <errno.h>
#include <link.h>

#include "runtime/trace/heap/allocator.h"

struct allocator allocator;

/* operator new(size_t) */
extern void *cxx_new(size_t size) __asm__("_Znwm") __attribute__((weak, visibility("default")));

static const struct link_map *module_of(void *function)
{
	struct dl_find_object found;

	return _dl_find_object(function, &found) ? NULL : found.dlfo_link_map;
}

#define FIND(function) (allocator.function = dlsym(RTLD_NEXT, #function))

void allocator_find(void)
{
	void *usable_size = dlsym(RTLD_NEXT, "malloc_usable_size");
	const struct link_map *module = module_of(FIND(malloc));

	FIND(calloc);
	FIND(realloc);
	FIND(free);
	FIND(memalign);
	FIND(aligned_alloc);
	FIND(posix_memalign);
	FIND(valloc);
	FIND(pvalloc);
	allocator.usable_size = module_of(usable_size) == module ? usable_size : NULL;
	allocator.is_libcs = module == module_of(dlsym(RTLD_NEXT, "gnu_get_libc_version"));
}

void allocator_check(struct runtime_thread *thread)
{
	const struct link_map *first = module_of(dlsym(RTLD_DEFAULT, "free"));
	const struct link_map *next = module_of(allocator.malloc);
	Dl_info info;
	ElfW(Sym) * symbol;

	/* A program that is not position-independent may only hold a stub for it. */
	if (first && first->l_ld != _DYNAMIC &&
	    dladdr1(dlsym(RTLD_DEFAULT, "free"), &info, (void **)&symbol, RTLD_DL_SYMENT) &&
	    symbol && symbol->st_shndx != SHN_UNDEF)
		runtime_problem(
			thread,
			"%s has its own malloc(), whose blocks are not recorded; "
			"build it without that allocator, or link to it as a shared library",
			program_invocation_short_name);
	else if (cxx_new && next && module_of(cxx_new) == next)
		runtime_problem(thread,
				"%s has its own operator new, whose blocks are not recorded; "
				"run the program without that library",
				next->l_name);
}
