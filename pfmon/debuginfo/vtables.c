// SPDX-License-Identifier: MIT
#include "base/compare.h"
#include "debuginfo/demangle.h"
#include "debuginfo/elf/debug_file.h"
#include "debuginfo/vtables.h"

#define MANGLED_PREFIX "_ZTV"
#define PREFIX	       "vtable for "

/* The offset to the top of the object, and its type_info */
#define MIN_SIZE (2 * sizeof(uint64_t))

static void add_symbol(GArray *vtables, const GElf_Sym *symbol, const char *name)
{
	struct vtable_symbol vtable = { .address = symbol->st_value, .size = symbol->st_size };
	g_autofree char *mangled = NULL, *text = NULL;

	if (!name || !g_str_has_prefix(name, MANGLED_PREFIX) || symbol->st_shndx == SHN_UNDEF ||
	    vtable.size < MIN_SIZE)
		return;
	/* A version may follow, or a suffix from link-time optimisation. */
	mangled = g_strndup(name, strcspn(name, "@."));
	text = demangle(mangled);
	vtable.class = g_strdup(text && g_str_has_prefix(text, PREFIX) ? text + strlen(PREFIX) :
									 mangled);
	g_array_append_val(vtables, vtable);
}

static bool add_symbols(GArray *vtables, const struct elf_file *file, uint32_t type)
{
	GElf_Shdr header;
	GElf_Sym symbol;
	Elf_Data *symbols = elf_getdata(elf_file_next(file, NULL, type, &header), NULL);

	for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
		if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT)
			add_symbol(vtables, &symbol,
				   elf_strptr(file->elf, header.sh_link, symbol.st_name));
	}
	return symbols;
}

static void add_all_symbols(GArray *vtables, const char *path, const struct file_id *id)
{
	struct elf_file binary = {}, debug = {};
	struct debug_query query = { .path = path, .build_id = id->build_id, .binary = &binary };

	if (!elf_file_open(&binary, path) && !file_id_matches(id, &binary.id))
		elf_file_close(&binary);
	if (!add_symbols(vtables, &binary, SHT_SYMTAB) &&
	    !(debug_file_open(&debug, &query) && add_symbols(vtables, &debug, SHT_SYMTAB)))
		add_symbols(vtables, &binary, SHT_DYNSYM);
	elf_file_close(&debug);
	elf_file_close(&binary);
}

static void mark_ambiguous(GArray *vtables)
{
	g_autoptr(GHashTable) by_class = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < vtables->len; i++) {
		struct vtable_symbol *vtable = &g_array_index(vtables, struct vtable_symbol, i);
		struct vtable_symbol *namesake = g_hash_table_lookup(by_class, vtable->class);

		if (namesake && namesake->address != vtable->address)
			namesake->is_ambiguous = vtable->is_ambiguous = true;
		g_hash_table_insert(by_class, vtable->class, vtable);
	}
}

static int compare_addresses(const void *left, const void *right)
{
	const struct vtable_symbol *a = left, *b = right;

	return COMPARE(a->address, b->address);
}

static void clear_vtable(void *vtable)
{
	g_free(((struct vtable_symbol *)vtable)->class);
}

GArray *vtables_read(const char *path, const struct file_id *id)
{
	GArray *vtables = g_array_new(false, false, sizeof(struct vtable_symbol));

	g_array_set_clear_func(vtables, clear_vtable);
	add_all_symbols(vtables, path, id);
	g_array_sort(vtables, compare_addresses);
	mark_ambiguous(vtables);
	return vtables;
}
