// SPDX-License-Identifier: MIT
#include <glib.h>
#include <string.h>

#include "base/search.h"
#include "debuginfo/elf/symtab.h"

struct symtab {
	GArray *entries;
	GStringChunk *names;
};

struct symtab *symtab_new(void)
{
	struct symtab *symtab = g_new(struct symtab, 1);

	symtab->entries = g_array_new(false, false, sizeof(struct symtab_entry));
	symtab->names = g_string_chunk_new(16384);
	return symtab;
}

void symtab_free(struct symtab *symtab)
{
	if (!symtab)
		return;
	g_array_unref(symtab->entries);
	g_string_chunk_free(symtab->names);
	g_free(symtab);
}

static struct symtab_entry *entry_at(const struct symtab *symtab, size_t index)
{
	return &g_array_index(symtab->entries, struct symtab_entry, index);
}

void symtab_add(struct symtab *symtab, const struct symtab_entry *entry)
{
	struct symtab_entry copy = *entry;

	copy.symbol.name = g_string_chunk_insert(symtab->names, entry->symbol.name);
	if (entry->module)
		copy.module = g_string_chunk_insert_const(symtab->names, entry->module);
	g_array_append_val(symtab->entries, copy);
}

/* Puts first the name that people write: "open", not "__libc_open" or "open64". */
static int compare_names(const char *a, const char *b)
{
	int order = (int)strspn(a, "_") - (int)strspn(b, "_");

	if (!order)
		order = (int)strlen(a) - (int)strlen(b);
	return order ? order : strcmp(a, b);
}

static int compare_entries(const void *left, const void *right)
{
	const struct symtab_entry *a = left, *b = right;

	if (a->symbol.address != b->symbol.address)
		return a->symbol.address < b->symbol.address ? -1 : 1;
	if (!a->symbol.size != !b->symbol.size)
		return a->symbol.size ? -1 : 1;
	if (a->binding != b->binding)
		return a->binding > b->binding ? -1 : 1;
	return compare_names(a->symbol.name, b->symbol.name);
}

/* Searches the entry before @end, and those that enclose it.  Gives 1 + an index, or 0. */
static uint32_t find_holder(const struct symtab *symtab, uint32_t end, uint64_t address)
{
	while (end) {
		const struct symtab_entry *entry = entry_at(symtab, end - 1);

		if (address - entry->symbol.address < entry->symbol.size)
			break;
		end = entry->outer;
	}
	return end;
}

static void drop_aliases_and_labels(struct symtab *symtab)
{
	uint32_t nr_kept = 0;

	for (size_t i = 0; i < symtab->entries->len; i++) {
		struct symtab_entry *entry = entry_at(symtab, i);
		uint64_t address = entry->symbol.address;

		if (nr_kept && entry_at(symtab, nr_kept - 1)->symbol.address == address)
			continue;
		entry->outer = find_holder(symtab, nr_kept, address);
		if (entry->symbol.size || !entry->outer)
			*entry_at(symtab, nr_kept++) = *entry;
	}
	g_array_set_size(symtab->entries, nr_kept);
}

static void infer_sizes(struct symtab *symtab)
{
	uint64_t next = UINT64_MAX;

	for (size_t i = symtab->entries->len; i--;) {
		struct symtab_entry *entry = entry_at(symtab, i);

		if (!entry->symbol.size && entry->limit > entry->symbol.address)
			entry->symbol.size = MIN(next, entry->limit) - entry->symbol.address;
		next = entry->symbol.address;
	}
}

void symtab_sort(struct symtab *symtab)
{
	g_array_sort(symtab->entries, compare_entries);
	drop_aliases_and_labels(symtab);
	infer_sizes(symtab);
}

const struct symtab_entry *symtab_entries(const struct symtab *symtab, size_t *nr)
{
	*nr = symtab->entries->len;
	return (const struct symtab_entry *)symtab->entries->data;
}

const struct symtab_entry *symtab_find(const struct symtab *symtab, uint64_t address)
{
	uint32_t end = COUNT_LEADING(entry, entry_at(symtab, 0), symtab->entries->len,
				     entry->symbol.address <= address);

	end = find_holder(symtab, end, address);
	return end ? entry_at(symtab, end - 1) : NULL;
}
