/* SPDX-License-Identifier: MIT */
#ifndef PFMON_DEBUGINFO_DWARF_TYPE_NAME_H
#define PFMON_DEBUGINFO_DWARF_TYPE_NAME_H

/*
 * What is left of a class's name without the spellings on which compilers and the demangler
 * differ, such as "Box<long unsigned int, 3>" and "Box<unsigned long, 3ul>".  For g_free().
 */
char *type_name_key(const char *name);

#endif /* PFMON_DEBUGINFO_DWARF_TYPE_NAME_H */
