/* SPDX-License-Identifier: MIT */
/* A build's DWARF, open for libdw. */
#ifndef PFMON_DEBUGINFO_DWARF_DIE_FILE_H
#define PFMON_DEBUGINFO_DWARF_DIE_FILE_H

#include <elfutils/libdw.h>

#include "debuginfo/elf/elf_file.h"

/* All zeroes is a closed one. */
struct die_file {
	struct elf_file file, shared_file;
	Dwarf *dwarf;
	Dwarf *shared; /* what dwz has moved out of it, or NULL */
	/* Why entries' references lead nowhere or astray, or NULL.  The lines are right even so. */
	const char *flaw;
};

/*
 * Opens that of the build @id, in @path or its debug file, and keeps no descriptor.  Returns
 * NULL, or the reason why not, to follow "PATH: ".  Close it in either case.
 */
const char *die_file_open(struct die_file *file, const char *path, const struct file_id *id);
void die_file_close(struct die_file *file);

#endif /* PFMON_DEBUGINFO_DWARF_DIE_FILE_H */
