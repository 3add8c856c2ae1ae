/* SPDX-License-Identifier: MIT */
/* The vtables of a module's C++ classes, from its symbols. */
#ifndef PFMON_DEBUGINFO_VTABLES_H
#define PFMON_DEBUGINFO_VTABLES_H

#include <glib.h>

#include "debuginfo/binary.h"

struct vtable_symbol {
	uint64_t address; /* as nm prints it */
	uint32_t size;
	char *class;
	bool is_ambiguous; /* another unit has a class of that name, in an anonymous namespace */
};

/* In order of address.  There are none if the file cannot be read. */
GArray *vtables_read(const struct binary *binary);

#endif /* PFMON_DEBUGINFO_VTABLES_H */
