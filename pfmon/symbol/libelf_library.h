/* SPDX-License-Identifier: MIT */
/* libelf, which is loaded when a name first needs it, so that other runs do not pay for it. */
#ifndef PFMON_SYMBOL_LIBELF_LIBRARY_H
#define PFMON_SYMBOL_LIBELF_LIBRARY_H

#include <gelf.h>

struct libelf {
	typeof(elf_version) *elf_version;
	typeof(elf_begin) *elf_begin;
	typeof(elf_end) *elf_end;
	typeof(elf_nextscn) *elf_nextscn;
	typeof(elf_getdata) *elf_getdata;
	typeof(elf_strptr) *elf_strptr;
	typeof(gelf_getshdr) *gelf_getshdr;
	typeof(gelf_getsym) *gelf_getsym;
	typeof(gelf_getversym) *gelf_getversym;
};

/* NULL if it is not installed. */
const struct libelf *libelf_load(void);

#endif /* PFMON_SYMBOL_LIBELF_LIBRARY_H */
