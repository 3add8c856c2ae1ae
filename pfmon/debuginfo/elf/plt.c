// SPDX-License-Identifier: MIT
/*
 * A stub jumps through a slot of the GOT, and the slot's relocation names the callee.
 * Linkers order and size their stubs differently, so this decodes the jumps.
 */
#include <glib.h>
#include <string.h>

#include "debuginfo/elf/plt.h"

#define X86_ENDBR64	  "\xf3\x0f\x1e\xfa"
#define X86_BND		  0xf2
#define X86_JMP_RIP	  "\xff\x25"
#define X86_JMP_RIP_SIZE  6
#define ARM64_BTI_C	  0xd503245f
#define ARM64_ADRP_X16	  0x90000010
#define ARM64_ADRP_MASK	  0x9f00001f
#define ARM64_LDR_X17_X16 0xf9400211
#define ARM64_LDR_MASK	  0xffc003ff

struct plt {
	const struct elf_file *file;
	struct symtab *symtab;
	GArray *stubs;	     /* struct symtab_entry, named after the callee if that is known */
	GHashTable *by_slot; /* 1 + an index in @stubs */
};

/* Each gives the address of the slot, or 0 if no stub begins with @code. */
static uint64_t decode_x86_64(const uint8_t code[16], uint64_t address)
{
	size_t at = memcmp(code, X86_ENDBR64, 4) == 0 ? 4 : 0;
	int32_t distance;

	if (code[at] == X86_BND)
		at++;
	if (address % 8 || memcmp(code + at, X86_JMP_RIP, 2) != 0)
		return 0;
	memcpy(&distance, code + at + 2, sizeof(distance));
	return address + at + X86_JMP_RIP_SIZE + distance;
}

static uint64_t decode_arm64(const uint8_t code[16], uint64_t address)
{
	uint32_t words[3], adrp, ldr;
	int64_t pages;
	size_t at;

	memcpy(words, code, sizeof(words));
	at = words[0] == ARM64_BTI_C;
	adrp = words[at];
	ldr = words[at + 1];
	if ((adrp & ARM64_ADRP_MASK) != ARM64_ADRP_X16 ||
	    (ldr & ARM64_LDR_MASK) != ARM64_LDR_X17_X16)
		return 0;
	pages = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);
	if (pages >> 20)
		pages -= 1 << 21;
	return ((address + 4 * at) / 4096 + pages) * 4096 + (ldr >> 10 & 0xfff) * 8;
}

static void find_stubs(struct plt *plt, const char *section, int machine)
{
	GElf_Shdr header;
	Elf_Data *data = elf_getdata(elf_file_section(plt->file, section, &header), NULL);

	for (size_t at = 0; data && at < data->d_size; at += 4) {
		struct symtab_entry stub = { .symbol.address = header.sh_addr + at,
					     .limit = header.sh_addr + header.sh_size };
		uint8_t code[16] = {};
		void *slot;

		memcpy(code, (char *)data->d_buf + at, MIN(sizeof(code), data->d_size - at));
		slot = GSIZE_TO_POINTER(machine == EM_AARCH64 ?
						decode_arm64(code, stub.symbol.address) :
						decode_x86_64(code, stub.symbol.address));
		if (at && (!slot || g_hash_table_contains(plt->by_slot, slot)))
			continue;
		g_array_append_val(plt->stubs, stub);
		if (slot)
			g_hash_table_insert(plt->by_slot, slot, GUINT_TO_POINTER(plt->stubs->len));
	}
}

static const char *callee_of(const struct plt *plt, const GElf_Rela *relocation, size_t table)
{
	Elf_Scn *section = elf_getscn(plt->file->elf, table);
	const struct symtab_entry *resolver;
	GElf_Shdr header;
	GElf_Sym symbol;

	/* That of an indirect function has no symbol, but the address of one. */
	if (!GELF_R_SYM(relocation->r_info)) {
		resolver = symtab_find(plt->symtab, relocation->r_addend);
		return resolver ? resolver->symbol.name : NULL;
	}
	if (!gelf_getshdr(section, &header) ||
	    !gelf_getsym(elf_getdata(section, NULL), GELF_R_SYM(relocation->r_info), &symbol))
		return NULL;
	return elf_strptr(plt->file->elf, header.sh_link, symbol.st_name);
}

static void name_stubs(struct plt *plt, Elf_Data *relocations, size_t table)
{
	GElf_Rela relocation;

	for (int i = 0; gelf_getrela(relocations, i, &relocation); i++) {
		void *slot = GSIZE_TO_POINTER(relocation.r_offset);
		guint found = GPOINTER_TO_UINT(g_hash_table_lookup(plt->by_slot, slot));

		if (found)
			g_array_index(plt->stubs, struct symtab_entry, found - 1).symbol.name =
				callee_of(plt, &relocation, table);
	}
}

static void add_stub(struct symtab *symtab, struct symtab_entry stub)
{
	g_autofree char *name = g_strconcat(stub.symbol.name ?: "", PLT_SUFFIX, NULL);

	stub.symbol.name = name;
	symtab_add(symtab, &stub);
}

void plt_add(struct symtab *symtab, const struct elf_file *file)
{
	static const char *const sections[] = { ".plt", ".plt.sec", ".plt.got", ".iplt" };
	g_autoptr(GArray) stubs = g_array_new(false, false, sizeof(struct symtab_entry));
	g_autoptr(GHashTable) by_slot = g_hash_table_new(NULL, NULL);
	struct plt plt = { file, symtab, stubs, by_slot };
	Elf_Scn *section = NULL;
	GElf_Shdr header;
	GElf_Ehdr elf;

	if (!gelf_getehdr(file->elf, &elf) ||
	    (elf.e_machine != EM_X86_64 && elf.e_machine != EM_AARCH64))
		return;
	for (size_t i = 0; i < G_N_ELEMENTS(sections); i++)
		find_stubs(&plt, sections[i], elf.e_machine);
	while ((section = elf_file_next(file, section, SHT_RELA, &header)))
		if (header.sh_flags & SHF_ALLOC)
			name_stubs(&plt, elf_getdata(section, NULL), header.sh_link);
	for (size_t i = 0; i < stubs->len; i++)
		add_stub(symtab, g_array_index(stubs, struct symtab_entry, i));
	symtab_sort(symtab);
}
