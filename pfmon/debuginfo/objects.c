// SPDX-License-Identifier: MIT
#include <glib.h>

#include "debuginfo/elf/debug_file.h"
#include "debuginfo/elf/elf_symbols.h"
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

static void visit_symbol(const struct elf_symbol *symbol, object_visitor *visit, void *data)
{
	g_autofree char *bare = g_strndup(symbol->name, strcspn(symbol->name, "@"));
	const struct symtab_entry object = {
		.symbol = { symbol->raw.st_value, symbol->raw.st_size, bare },
		.binding = elf_symbol_binding(symbol),
	};

	visit(data, &object);
}

void objects_visit(const struct binary *binary, object_visitor *visit, void *data)
{
	struct elf_file file = {}, debug = {};
	const struct debug_query query = { NULL, binary->path, binary->id.build_id, &file };
	struct elf_symbols walk;
	struct elf_symbol symbol;

	binary_open(binary, &file);
	if (!elf_symbols_begin(&walk, &file, SHT_SYMTAB) &&
	    !(debug_file_open(&debug, &query) && elf_symbols_begin(&walk, &debug, SHT_SYMTAB)))
		elf_symbols_begin(&walk, &file, SHT_DYNSYM);
	while (elf_symbols_next(&walk, &symbol))
		if (GELF_ST_TYPE(symbol.raw.st_info) == STT_OBJECT && symbol.section &&
		    symbol.raw.st_size && *symbol.name)
			visit_symbol(&symbol, visit, data);
	elf_file_close(&debug);
	elf_file_close(&file);
}

static void add_object(void *symtab, const struct symtab_entry *object)
{
	symtab_add(symtab, object);
}

struct symtab *objects_read(const struct binary *binary)
{
	struct symtab *symtab = symtab_new();

	objects_visit(binary, add_object, symtab);
	symtab_sort(symtab);
	return symtab;
}
