// SPDX-License-Identifier: MIT
#include <glib.h>
#include <string.h>

#include "debuginfo/elf/elf_symbols.h"

#define VERSION_IS_OLD 0x8000

static bool is_code(const GElf_Sym *symbol, const GElf_Shdr *section)
{
	int type = GELF_ST_TYPE(symbol->st_info);

	/* Assembly often gives its functions no type. */
	return (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_NOTYPE) &&
	       section->sh_flags & SHF_EXECINSTR &&
	       symbol->st_value - section->sh_addr < section->sh_size;
}

/* Arm's $x and $d tell code from data. */
static bool is_assemblers_own(const char *name)
{
	return !*name || g_str_has_prefix(name, ".L") ||
	       (name[0] == '$' && name[1] && (!name[2] || name[2] == '.'));
}

/* In .symtab, a name may end in @@VERSION, or in @VERSION if that is an old one. */
static void add_without_version(struct symtab *symtab, struct symtab_entry *entry)
{
	const char *version = strchr(entry->symbol.name, '@');
	g_autofree char *bare = NULL;

	if (version && (version[1] == '@' || g_ascii_isupper(version[1]))) {
		bare = g_strndup(entry->symbol.name, version - entry->symbol.name);
		entry->symbol.name = bare;
		if (version[1] != '@')
			entry->binding = BINDING_OBSOLETE;
	}
	symtab_add(symtab, entry);
}

static enum binding binding_of(const GElf_Sym *symbol, GElf_Versym version)
{
	if (version & VERSION_IS_OLD)
		return BINDING_OBSOLETE;
	return GELF_ST_BIND(symbol->st_info) == STB_LOCAL ? BINDING_LOCAL : BINDING_EXPORTED;
}

static void add_symbol(struct symtab *symtab, Elf *elf, size_t strings, const GElf_Sym *symbol,
		       GElf_Versym version)
{
	struct symtab_entry entry = { .binding = binding_of(symbol, version) };
	GElf_Shdr section;
	const char *name;

	if (!gelf_getshdr(elf_getscn(elf, symbol->st_shndx), &section) ||
	    !is_code(symbol, &section))
		return;
	name = elf_strptr(elf, strings, symbol->st_name);
	if (!name || is_assemblers_own(name))
		return;
	entry.symbol = (struct symbol){ symbol->st_value, symbol->st_size, name };
	entry.is_function = GELF_ST_TYPE(symbol->st_info) == STT_FUNC && symbol->st_size;
	entry.limit = section.sh_addr + section.sh_size;
	add_without_version(symtab, &entry);
}

bool elf_symbols_add(struct symtab *symtab, const struct elf_file *file, uint32_t type)
{
	Elf_Data *symbols, *versions = NULL;
	GElf_Shdr header;
	GElf_Sym symbol;

	if (type == SHT_DYNSYM)
		versions = elf_getdata(elf_file_next(file, NULL, SHT_GNU_versym, &header), NULL);
	symbols = elf_getdata(elf_file_next(file, NULL, type, &header), NULL);
	if (!symbols)
		return false;
	for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
		GElf_Versym version = 0;

		gelf_getversym(versions, i, &version);
		add_symbol(symtab, file->elf, header.sh_link, &symbol, version);
	}
	return true;
}
