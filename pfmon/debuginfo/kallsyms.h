/* SPDX-License-Identifier: MIT */
/* The functions of the running kernel and its modules. */
#ifndef PFMON_DEBUGINFO_KALLSYMS_H
#define PFMON_DEBUGINFO_KALLSYMS_H

#include "debuginfo/elf/symtab.h"

/* Never NULL.  If it is empty, @problem is the reason, for g_free(). */
struct symtab *kallsyms_read(const char *path, char **problem);

#endif /* PFMON_DEBUGINFO_KALLSYMS_H */
