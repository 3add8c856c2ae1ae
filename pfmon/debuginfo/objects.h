/* SPDX-License-Identifier: MIT */
/* A file's variables and constants, from its symbols. */
#ifndef PFMON_DEBUGINFO_OBJECTS_H
#define PFMON_DEBUGINFO_OBJECTS_H

#include "debuginfo/binary.h"

/* What the loader maps of it, as nm prints addresses.  False if it cannot be read. */
bool objects_extent(const struct binary *binary, uint64_t *start, uint64_t *end);

/* @object lasts only for the call.  Aliases are visited too. */
typedef void object_visitor(void *data, const struct symtab_entry *object);
void objects_visit(const struct binary *binary, object_visitor *visit, void *data);

/* Sorted, for symtab_free().  It is empty if the file cannot be read. */
struct symtab *objects_read(const struct binary *binary);

#endif /* PFMON_DEBUGINFO_OBJECTS_H */
