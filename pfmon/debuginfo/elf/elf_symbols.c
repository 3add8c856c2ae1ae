// SPDX-License-Identifier: MIT
#include <glib.h>
#include <string.h>

#include "debuginfo/elf/elf_symbols.h"

#define VERSION_IS_OLD 0x8000

/* From SHN_LORESERVE on, sections' numbers are in a table beside the symbols'. */
static Elf_Data *extended_sections(const struct elf_file *file, Elf_Scn *table)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = elf_file_next(file, section, SHT_SYMTAB_SHNDX, &header)))
		if (header.sh_link == elf_ndxscn(table))
			break;
	return elf_getdata(section, NULL);
}

bool elf_symbols_begin(struct elf_symbols *walk, const struct elf_file *file, uint32_t type)
{
	GElf_Shdr header;
	Elf_Scn *table = elf_file_next(file, NULL, type, &header);

	*walk = (struct elf_symbols){ .elf = file->elf, .symbols = elf_getdata(table, NULL) };
	if (!walk->symbols)
		return false;
	walk->strings = header.sh_link;
	walk->sections = extended_sections(file, table);
	if (type == SHT_DYNSYM)
		walk->versions = elf_getdata(elf_file_next(file, NULL, SHT_GNU_versym, &header),
					     NULL);
	return true;
}

static Elf_Scn *section_of(Elf *elf, const GElf_Sym *symbol, Elf32_Word extended)
{
	if (symbol->st_shndx == SHN_XINDEX)
		return elf_getscn(elf, extended);
	if (symbol->st_shndx == SHN_UNDEF || symbol->st_shndx >= SHN_LORESERVE)
		return NULL;
	return elf_getscn(elf, symbol->st_shndx);
}

bool elf_symbols_next(struct elf_symbols *walk, struct elf_symbol *symbol)
{
	GElf_Versym version = 0;
	Elf32_Word extended;

	if (!gelf_getsymshndx(walk->symbols, walk->sections, walk->next, &symbol->raw, &extended))
		return false;
	gelf_getversym(walk->versions, walk->next++, &version);
	symbol->name = elf_strptr(walk->elf, walk->strings, symbol->raw.st_name) ?: "";
	symbol->section = section_of(walk->elf, &symbol->raw, extended);
	symbol->is_old = version & VERSION_IS_OLD;
	return true;
}

enum binding elf_symbol_binding(const struct elf_symbol *symbol)
{
	if (symbol->is_old)
		return BINDING_OBSOLETE;
	return GELF_ST_BIND(symbol->raw.st_info) == STB_LOCAL ? BINDING_LOCAL : BINDING_EXPORTED;
}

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

static void add_function(struct symtab *symtab, const struct elf_symbol *symbol)
{
	struct symtab_entry entry = { .binding = elf_symbol_binding(symbol) };
	const GElf_Sym *raw = &symbol->raw;
	GElf_Shdr section;

	if (!gelf_getshdr(symbol->section, &section) || !is_code(raw, &section) ||
	    is_assemblers_own(symbol->name))
		return;
	entry.symbol = (struct symbol){ raw->st_value, raw->st_size, symbol->name };
	entry.is_function = GELF_ST_TYPE(raw->st_info) == STT_FUNC && raw->st_size;
	entry.limit = section.sh_addr + section.sh_size;
	add_without_version(symtab, &entry);
}

bool elf_symbols_add(struct symtab *symtab, const struct elf_file *file, uint32_t type)
{
	struct elf_symbols walk;
	struct elf_symbol symbol;

	if (!elf_symbols_begin(&walk, file, type))
		return false;
	while (elf_symbols_next(&walk, &symbol))
		add_function(symtab, &symbol);
	return true;
}
