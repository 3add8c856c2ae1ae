/* SPDX-License-Identifier: MIT */
/* Finds what was stripped from a binary, where gdb would, but never on the network. */
#ifndef PFMON_DEBUGINFO_ELF_DEBUG_FILE_H
#define PFMON_DEBUGINFO_ELF_DEBUG_FILE_H

#include "debuginfo/elf/elf_file.h"

struct debug_query {
	const char *root; /* of the mount namespace to search after our own, or NULL */
	const char *path;
	const char *build_id;
	const struct elf_file *binary; /* closed, if it is gone */
};

/* Finds only a file of the same build. */
bool debug_file_open(struct elf_file *debug, const struct debug_query *query);

/* Opens whichever has the DWARF of the build @id: @path, or its debug file.  Else -ENODATA. */
int debug_file_open_dwarf(struct elf_file *file, const char *path, const struct file_id *id);

/*
 * Opens the file of the build @id to which dwz has moved a part of @user's DWARF.  @user
 * calls it @name.  -ESTALE if only another file is there.
 */
int debug_file_open_shared(struct elf_file *shared, const struct elf_file *user, const char *name,
			   const struct file_id *id);

#endif /* PFMON_DEBUGINFO_ELF_DEBUG_FILE_H */
