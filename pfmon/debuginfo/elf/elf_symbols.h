/* SPDX-License-Identifier: MIT */
/* Reads an ELF file's symbol tables. */
#ifndef PFMON_DEBUGINFO_ELF_ELF_SYMBOLS_H
#define PFMON_DEBUGINFO_ELF_ELF_SYMBOLS_H

#include "debuginfo/elf/elf_file.h"
#include "debuginfo/elf/symtab.h"

/* Adds the functions in its SHT_SYMTAB or SHT_DYNSYM.  False if it has no such table. */
bool elf_symbols_add(struct symtab *symtab, const struct elf_file *file, uint32_t type);

#endif /* PFMON_DEBUGINFO_ELF_ELF_SYMBOLS_H */
