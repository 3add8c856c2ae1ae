/* SPDX-License-Identifier: MIT */
/*
 * A body of code: a program, a library, the vDSO, the kernel, one of its modules, or
 * what a JIT has made.  Symbols and unwinding tables are read when first asked for.
 * An address in a file or the vDSO is the one that nm prints; any other is the process's.
 */
#ifndef PFMON_DEBUGINFO_BINARY_H
#define PFMON_DEBUGINFO_BINARY_H

#include <sys/types.h>

#include "debuginfo/elf/file_id.h"
#include "debuginfo/elf/symtab.h"

enum binary_kind {
	BINARY_FILE,
	BINARY_VDSO,
	BINARY_KERNEL,
	BINARY_JIT,
};

struct binary {
	enum binary_kind kind;
	unsigned int index; /* dense from 0, for callers' own arrays */
	char *path;	    /* or "[vdso]", "[kernel]", "[ext4]", "[jit]" */
	struct file_id id;
	pid_t pid; /* of a BINARY_JIT */
	/* Why a look-up has found no function, to follow "PATH: ", or NULL. */
	char *problem;

	/* For this directory alone.  It has one of these, unless it cannot be read. */
	struct image *image;
	struct jit_map *jit_map;
	const struct symtab *kallsyms;
};

/* For a mapping of @offset at @start: an address in the binary, plus this, is the process's. */
uint64_t binary_bias(const struct binary *binary, uint64_t start, uint64_t offset);

/*
 * The function at @address, or NULL.  It lasts as long as the binary.  Only a
 * BINARY_JIT may answer differently the next time.
 */
const struct symbol *binary_function(struct binary *binary, uint64_t address);

/* These are for a file, and are as image_functions() and image_open(). */
struct elf_file;
int binary_functions(struct binary *binary, const struct symtab **symtab);
int binary_open(const struct binary *binary, struct elf_file *file);

#endif /* PFMON_DEBUGINFO_BINARY_H */
