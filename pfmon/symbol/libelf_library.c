// SPDX-License-Identifier: MIT
#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>

#include "symbol/libelf_library.h"

#define SONAME "libelf.so.1"

#define BIND(name) (libelf->name = dlsym(library, #name))

static bool start(struct libelf *libelf, void *library)
{
	return BIND(elf_version) && BIND(elf_begin) && BIND(elf_end) && BIND(elf_nextscn) &&
	       BIND(elf_getdata) && BIND(elf_strptr) && BIND(gelf_getshdr) && BIND(gelf_getsym) &&
	       BIND(gelf_getversym) && libelf->elf_version(EV_CURRENT) != EV_NONE;
}

const struct libelf *libelf_load(void)
{
	static struct libelf libelf;
	static bool is_loaded;

	if (!is_loaded) {
		void *library = dlopen(SONAME, RTLD_NOW | RTLD_LOCAL);

		is_loaded = library && start(&libelf, library);
	}
	return is_loaded ? &libelf : NULL;
}
