/* SPDX-License-Identifier: MIT */
/* A program, a library or the vDSO, which is read piece by piece as the need arises. */
#ifndef PFMON_DEBUGINFO_IMAGE_H
#define PFMON_DEBUGINFO_IMAGE_H

#include <elfutils/libdw.h>

#include "debuginfo/elf/elf_file.h"
#include "debuginfo/elf/symtab.h"

/* Takes @file.  @path is NULL for the vDSO.  @pid is a process that has mapped it. */
struct image *image_new(struct elf_file *file, const char *path, pid_t pid);
void image_free(struct image *image);

/* Gives up its descriptor.  From now on it must find the file by its path. */
void image_let_go(struct image *image);

/* The address of the code that is mapped from @offset. */
uint64_t image_address(const struct image *image, uint64_t offset);

/* Where a process would begin, or 0. */
uint64_t image_entry(const struct image *image);

/* Opens its file again, unless that has changed. */
int image_open(const struct image *image, struct elf_file *file);

/* -ENODATA if it is stripped, and there is no debug file.  @symtab is set in any case. */
int image_functions(struct image *image, const struct symtab **symtab);

/* The call frame information for @address, for free(), or NULL. */
Dwarf_Frame *image_frame(struct image *image, uint64_t address);

#endif /* PFMON_DEBUGINFO_IMAGE_H */
