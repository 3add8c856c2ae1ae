/* SPDX-License-Identifier: MIT */
/* What libdw could only find by a search each time: functions, classes and enclosing scopes. */
#ifndef PFMON_DEBUGINFO_DWARF_DIE_INDEX_H
#define PFMON_DEBUGINFO_DWARF_DIE_INDEX_H

#include "debuginfo/dwarf/die.h"

struct die_index *die_index_new(Dwarf *dwarf);
void die_index_free(struct die_index *index);

/* False for what -g1 leaves. */
bool die_index_has_types(const struct die_index *index);

/*
 * The function that begins at @address, or else the first within @size bytes, whose beginning
 * it then stores.  For GCC on arm64, a function begins after its patchable nops.
 */
bool die_index_function(const struct die_index *index, uint64_t *address, uint64_t size,
			Dwarf_Die *die);

/* The definition of the class of that full name, unless there are several that differ. */
bool die_index_class(const struct die_index *index, const char *name, Dwarf_Die *die);

/* The namespace, class or function that declares @die.  @scope may be @die. */
bool die_index_scope(const struct die_index *index, Dwarf_Die *die, Dwarf_Die *scope);

/* With its scopes, for g_free(). */
char *die_index_name(const struct die_index *index, Dwarf_Die *die);

#endif /* PFMON_DEBUGINFO_DWARF_DIE_INDEX_H */
