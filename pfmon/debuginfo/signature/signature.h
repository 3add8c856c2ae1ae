/* SPDX-License-Identifier: MIT */
/* What a module's functions take and return, and where, from its DWARF. */
#ifndef PFMON_DEBUGINFO_SIGNATURE_SIGNATURE_H
#define PFMON_DEBUGINFO_SIGNATURE_SIGNATURE_H

#include "debuginfo/dwarf/type.h"
#include "debuginfo/elf/file_id.h"
#include "debuginfo/elf/symtab.h"
#include "debuginfo/signature/place.h"

struct parameter {
	const char *name; /* "" if it has none */
	const struct type *type;
	struct place place;
	bool is_artificial; /* "this", and what else the compiler has added */
};

struct signature {
	const char *name;	  /* bare, such as "setup" or "~Group" */
	const struct type *owner; /* the class of a method, static or not; or NULL */
	bool is_cxx;
	bool has_this; /* as its first parameter */
	bool is_variadic;
	struct parameter result; /* its type may be TYPE_VOID */
	size_t nr_parameters;
	struct parameter parameters[];
};

/*
 * NULL unless @path, or a debug file, is of the build @id and has DWARF.  @problem is
 * then the reason, to follow "PATH: ", for g_free().
 */
struct signatures *signatures_open(const char *path, const struct file_id *id, char **problem);
void signatures_close(struct signatures *signatures);

/*
 * NULL if DWARF has none.  @symbol's name tells whether it is a clone, such as "f.isra.0",
 * which need not follow the ABI.  It lasts as long as @signatures.
 */
const struct signature *signatures_find(struct signatures *signatures, const struct symbol *symbol);

/* The struct or class of that full name, such as "app::Group", or NULL. */
const struct type *signatures_class(struct signatures *signatures, const char *name);

#endif /* PFMON_DEBUGINFO_SIGNATURE_SIGNATURE_H */
