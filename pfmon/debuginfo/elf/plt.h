/* SPDX-License-Identifier: MIT */
/* Names the stubs through which a binary calls into others.  No symbol table has them. */
#ifndef PFMON_DEBUGINFO_ELF_PLT_H
#define PFMON_DEBUGINFO_ELF_PLT_H

#include "debuginfo/elf/elf_file.h"
#include "debuginfo/elf/symtab.h"

#define PLT_SUFFIX "@plt"

/* @symtab is sorted, before and after. */
void plt_add(struct symtab *symtab, const struct elf_file *file);

#endif /* PFMON_DEBUGINFO_ELF_PLT_H */
