/* SPDX-License-Identifier: MIT */
/* Finds the unit, the function and the inlined calls that an address is in. */
#ifndef PFMON_DEBUGINFO_DWARF_SCOPES_H
#define PFMON_DEBUGINFO_DWARF_SCOPES_H

#include <glib.h>

#include "debuginfo/dwarf/die.h"

/* NULL if no unit has code. */
struct scopes *scopes_new(Dwarf *dwarf);
void scopes_free(struct scopes *scopes);

/* The one that has the lines. */
bool scopes_unit(const struct scopes *scopes, uint64_t address, Dwarf_Die *unit);

bool scopes_function(struct scopes *scopes, uint64_t address, Dwarf_Die *function);

/* An array of Dwarf_Die, the outermost first, for g_array_unref(). */
GArray *scopes_inlined(struct scopes *scopes, uint64_t address);

#endif /* PFMON_DEBUGINFO_DWARF_SCOPES_H */
