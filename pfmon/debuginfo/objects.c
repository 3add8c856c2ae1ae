// SPDX-License-Identifier: MIT
#include <glib.h>

#include "debuginfo/elf/debug_file.h"
#include "debuginfo/objects.h"

bool objects_extent(const struct binary *binary, uint64_t *start, uint64_t *end)
{
	struct elf_file file = {};
	GElf_Phdr segment;

	*start = UINT64_MAX;
	*end = 0;
	if (binary_open(binary, &file))
		return false;
	for (int i = 0; gelf_getphdr(file.elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		*start = MIN(*start, segment.p_vaddr);
		*end = MAX(*end, segment.p_vaddr + segment.p_memsz);
	}
	elf_file_close(&file);
	return *start < *end;
}

static void add_object(struct symtab *symtab, const GElf_Sym *symbol, const char *name)
{
	g_autofree char *bare = g_strndup(name, strcspn(name, "@"));
	const struct symtab_entry entry = {
		{ symbol->st_value, symbol->st_size, bare },
		.binding = GELF_ST_BIND(symbol->st_info) == STB_LOCAL ? BINDING_LOCAL :
									BINDING_EXPORTED,
	};

	symtab_add(symtab, &entry);
}

static bool add_objects(struct symtab *symtab, const struct elf_file *file, uint32_t type)
{
	GElf_Shdr header;
	GElf_Sym symbol;
	Elf_Data *symbols = elf_getdata(elf_file_next(file, NULL, type, &header), NULL);

	for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
		const char *name = elf_strptr(file->elf, header.sh_link, symbol.st_name);

		if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT && symbol.st_shndx != SHN_UNDEF &&
		    symbol.st_size && name && *name)
			add_object(symtab, &symbol, name);
	}
	return symbols;
}

struct symtab *objects_read(const struct binary *binary)
{
	struct symtab *symtab = symtab_new();
	struct elf_file file = {}, debug = {};
	const struct debug_query query = { NULL, binary->path, binary->id.build_id, &file };

	binary_open(binary, &file);
	if (!add_objects(symtab, &file, SHT_SYMTAB) &&
	    !(debug_file_open(&debug, &query) && add_objects(symtab, &debug, SHT_SYMTAB)))
		add_objects(symtab, &file, SHT_DYNSYM);
	elf_file_close(&debug);
	elf_file_close(&file);
	symtab_sort(symtab);
	return symtab;
}
