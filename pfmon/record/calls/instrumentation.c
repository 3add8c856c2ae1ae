// SPDX-License-Identifier: MIT
#include <glib.h>

#include "debuginfo/elf/elf_symbols.h"
#include "record/calls/instrumentation.h"

#define HOOK "__cyg_profile_func_enter"

static bool imports(const struct elf_file *file, const char *name)
{
	struct elf_symbols walk;
	struct elf_symbol symbol;

	elf_symbols_begin(&walk, file, SHT_DYNSYM);
	while (elf_symbols_next(&walk, &symbol))
		if (!symbol.section && g_str_equal(symbol.name, name))
			return true;
	return false;
}

void instrumentation_find(struct instrumentation *instrumentation, const struct elf_file *file,
			  const struct symtab *symtab)
{
	size_t nr;
	const struct symtab_entry *entries = symtab_entries(symtab, &nr);

	*instrumentation = (struct instrumentation){ .elf = imports(file, HOOK) ? file->elf :
										  NULL };
	for (size_t i = 0; instrumentation->elf && i < nr; i++)
		if (!strcmp(entries[i].symbol.name, HOOK "@plt"))
			instrumentation->hook = entries[i].symbol.address;
}

static const uint8_t *find_code(Elf *elf, const struct symbol *function)
{
	GElf_Shdr header;

	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn)) && gelf_getshdr(scn, &header);) {
		Elf_Data *data = header.sh_flags & SHF_EXECINSTR ? elf_rawdata(scn, NULL) : NULL;
		uint64_t offset = function->address - header.sh_addr;

		if (data && data->d_buf && offset < data->d_size &&
		    function->size <= data->d_size - offset)
			return (const uint8_t *)data->d_buf + offset;
	}
	return NULL;
}

#ifdef __aarch64__
#define CALL_SIZE 4

static bool is_call(const uint8_t *code, uint64_t distance)
{
	uint32_t bl = 0x94000000 | (distance >> 2 & 0x3ffffff);

	return distance % 4 == 0 && !memcmp(code, &bl, sizeof(bl));
}
#else
#define CALL_SIZE 5

static bool is_call(const uint8_t *code, uint64_t distance)
{
	uint32_t displacement = distance - CALL_SIZE;

	return *code == 0xe8 && !memcmp(code + 1, &displacement, sizeof(displacement));
}
#endif

bool instrumentation_covers(const struct instrumentation *instrumentation,
			    const struct symbol *function)
{
	const uint8_t *code;

	if (!instrumentation->hook)
		return instrumentation->elf;
	code = find_code(instrumentation->elf, function);
	for (size_t i = 0; code && i + CALL_SIZE <= function->size; i++)
		if (is_call(code + i, instrumentation->hook - (function->address + i)))
			return true;
	return false;
}
