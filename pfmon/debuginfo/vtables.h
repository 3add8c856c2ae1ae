/* SPDX-License-Identifier: MIT */
/* The vtables of a module's C++ classes, from its symbols. */
#ifndef PFMON_DEBUGINFO_VTABLES_H
#define PFMON_DEBUGINFO_VTABLES_H

#include <glib.h>

#include "debuginfo/elf/file_id.h"

struct vtable_symbol {
	uint64_t address; /* as nm prints it */
	uint32_t size;
	char *class;
	bool is_ambiguous; /* another unit has a class of that name, in an anonymous namespace */
};

/* In order of address.  There are none unless @path, or a debug file, is of the build @id. */
GArray *vtables_read(const char *path, const struct file_id *id);

#endif /* PFMON_DEBUGINFO_VTABLES_H */
