// SPDX-License-Identifier: MIT
#include "base/compare.h"
#include "debuginfo/demangle.h"
#include "debuginfo/objects.h"
#include "debuginfo/vtables.h"

#define MANGLED_PREFIX "_ZTV"
#define PREFIX	       "vtable for "

/* The offset to the top of the object, and its type_info */
#define MIN_SIZE (2 * sizeof(uint64_t))

static void add_vtable(void *vtables, const struct symtab_entry *object)
{
	const struct symbol *symbol = &object->symbol;
	struct vtable_symbol vtable = { .address = symbol->address, .size = symbol->size };
	g_autofree char *mangled = NULL, *text = NULL;

	if (!g_str_has_prefix(symbol->name, MANGLED_PREFIX) || vtable.size < MIN_SIZE)
		return;
	/* Link-time optimisation may add a suffix. */
	mangled = g_strndup(symbol->name, strcspn(symbol->name, "."));
	text = demangle(mangled);
	vtable.class = g_strdup(text && g_str_has_prefix(text, PREFIX) ? text + strlen(PREFIX) :
									 mangled);
	g_array_append_val(vtables, vtable);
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

GArray *vtables_read(const struct binary *binary)
{
	GArray *vtables = g_array_new(false, false, sizeof(struct vtable_symbol));

	g_array_set_clear_func(vtables, clear_vtable);
	objects_visit(binary, add_vtable, vtables);
	g_array_sort(vtables, compare_addresses);
	mark_ambiguous(vtables);
	return vtables;
}
