/* SPDX-License-Identifier: MIT */
/* An open ELF file. */
#ifndef PFMON_DEBUGINFO_ELF_ELF_FILE_H
#define PFMON_DEBUGINFO_ELF_ELF_FILE_H

#include <gelf.h>
#include <stdbool.h>
#include <sys/stat.h>

#include "debuginfo/elf/file_id.h"

/* All zeroes is a closed one. */
struct elf_file {
	Elf *elf;
	int fd; /* or -1, once all that is needed is in memory */
	struct file_id id;
};

/* Gives a descriptor or -errno.  A path may come from a recording, so it opens no device. */
int open_regular(const char *path, struct stat *status);

uint64_t mtime_ns(const struct stat *status);

/* Takes @fd, even if it fails.  -ENOEXEC if it is not ELF. */
int elf_file_adopt(struct elf_file *file, int fd);
int elf_file_open(struct elf_file *file, const char *path);
int elf_file_open_own_vdso(struct elf_file *file);

/* Gives up the descriptor.  What has been read stays. */
void elf_file_detach(struct elf_file *file);
void elf_file_close(struct elf_file *file);

/* The cause of a failure to open one, to follow "PATH: ". */
const char *elf_file_explain(int err);

/* The section of that name, if it has contents in this file. */
Elf_Scn *elf_file_section(const struct elf_file *file, const char *name, GElf_Shdr *header);

/* .debug_@name, or .zdebug_@name as it was once called if compressed. */
Elf_Scn *elf_file_debug_section(const struct elf_file *file, const char *name);

/* The next section of @type after @section, which is NULL at first. */
Elf_Scn *elf_file_next(const struct elf_file *file, Elf_Scn *section, uint32_t type,
		       GElf_Shdr *header);

#endif /* PFMON_DEBUGINFO_ELF_ELF_FILE_H */
