/* SPDX-License-Identifier: MIT */
/* Reads an ELF file's symbol tables. */
#ifndef PFMON_DEBUGINFO_ELF_ELF_SYMBOLS_H
#define PFMON_DEBUGINFO_ELF_ELF_SYMBOLS_H

#include "debuginfo/elf/elf_file.h"
#include "debuginfo/elf/symtab.h"

struct elf_symbol {
	GElf_Sym raw;
	const char *name; /* never NULL.  It lasts until the file is closed */
	Elf_Scn *section; /* NULL if it is undefined or absolute */
	bool is_old;	  /* a version that only programs linked long ago get */
};

/* A walk through one table. */
struct elf_symbols {
	Elf *elf;
	Elf_Data *symbols, *sections, *versions;
	size_t strings;
	int next;
};

/* @type is SHT_SYMTAB or SHT_DYNSYM.  False if there is no such table: the walk is then empty. */
bool elf_symbols_begin(struct elf_symbols *walk, const struct elf_file *file, uint32_t type);
bool elf_symbols_next(struct elf_symbols *walk, struct elf_symbol *symbol);

enum binding elf_symbol_binding(const struct elf_symbol *symbol);

/* Adds the functions in its SHT_SYMTAB or SHT_DYNSYM.  False if it has no such table. */
bool elf_symbols_add(struct symtab *symtab, const struct elf_file *file, uint32_t type);

#endif /* PFMON_DEBUGINFO_ELF_ELF_SYMBOLS_H */
