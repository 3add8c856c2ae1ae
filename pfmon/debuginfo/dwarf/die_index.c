// SPDX-License-Identifier: MIT
#include <glib.h>

#include "base/compare.h"
#include "base/search.h"
#include "debuginfo/dwarf/die_index.h"
#include "debuginfo/dwarf/type_name.h"

#define MAX_NESTING 64

/* What it declares lies in memory after @die, up to and including @last. */
struct scope {
	Dwarf_Die die;
	uintptr_t last;
	struct scope *outer;
};

struct function {
	uint64_t address;
	Dwarf_Die die;
};

struct die_index {
	GPtrArray *scopes;    /* sorted */
	GArray *functions;    /* sorted */
	GHashTable *typedefs; /* from the entry of a type without a name, to its typedef's name */
	GHashTable *classes; /* from a type_name_key() to a struct scope, or to NULL if ambiguous */
	bool has_types;
};

static uintptr_t position(const Dwarf_Die *die)
{
	return (uintptr_t)die->addr;
}

/* Of a function in several parts, the entry is in the first. */
static bool add_function(struct die_index *index, Dwarf_Die *die)
{
	struct function function = { .die = *die };
	Dwarf_Addr base, end;

	if (dwarf_entrypc(die, &function.address) &&
	    dwarf_ranges(die, 0, &base, &function.address, &end) <= 0)
		return false;
	g_array_append_val(index->functions, function);
	return true;
}

static void add_typedef(struct die_index *index, Dwarf_Die *die)
{
	Dwarf_Die target;

	if (!die_follow(die, DW_AT_type, &target))
		return;
	target = die_last(target, DW_AT_signature);
	if ((die_is_class(&target) || dwarf_tag(&target) == DW_TAG_enumeration_type) &&
	    !dwarf_diename(&target) && !g_hash_table_contains(index->typedefs, target.addr))
		g_hash_table_insert(index->typedefs, target.addr, (void *)dwarf_diename(die));
}

/* Returns whether it is a scope. */
static bool add_entry(struct die_index *index, Dwarf_Die *die)
{
	switch (dwarf_tag(die)) {
	case DW_TAG_subprogram:
		return add_function(index, die) || !dwarf_hasattr(die, DW_AT_declaration);
	case DW_TAG_typedef:
		add_typedef(index, die);
		return false;
	case DW_TAG_base_type:
	case DW_TAG_pointer_type:
		index->has_types = true;
		return false;
	case DW_TAG_namespace:
	case DW_TAG_module:
		return true;
	default:
		return die_is_class(die);
	}
}

static struct scope *add_scope(struct die_index *index, Dwarf_Die *die, struct scope *outer)
{
	struct scope *scope = g_new(struct scope, 1);

	*scope = (struct scope){ *die, position(die), outer };
	g_ptr_array_add(index->scopes, scope);
	return scope;
}

/* Returns the position of the last entry that it has seen. */
static uintptr_t add_children(struct die_index *index, Dwarf_Die *parent, struct scope *outer,
			      unsigned int depth)
{
	uintptr_t last = position(parent);
	Dwarf_Die die;

	if (depth > MAX_NESTING)
		return last;
	die_for_each_child(&die, parent) {
		last = position(&die);
		if (dwarf_tag(&die) == DW_TAG_lexical_block) {
			last = add_children(index, &die, outer, depth + 1);
		} else if (add_entry(index, &die)) {
			struct scope *scope = add_scope(index, &die, outer);

			last = add_children(index, &die, scope, depth + 1);
			scope->last = last;
		}
	}
	return last;
}

static void add_units(struct die_index *index, Dwarf *dwarf)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL)) {
		die = die_unit_contents(&die);
		add_children(index, &die, NULL, 0);
	}
}

static void add_class(struct die_index *index, struct scope *scope)
{
	g_autofree char *name = die_index_name(index, &scope->die);
	char *key = type_name_key(name);
	struct scope *other;

	if (g_hash_table_lookup_extended(index->classes, key, NULL, (void **)&other))
		scope = other && dwarf_bytesize(&other->die) == dwarf_bytesize(&scope->die) ?
				other :
				NULL;
	g_hash_table_insert(index->classes, key, scope);
}

static int compare_scopes(const void *left, const void *right)
{
	const struct scope *const *a = left, *const *b = right;

	return COMPARE(position(&(*a)->die), position(&(*b)->die));
}

static int compare_functions(const void *left, const void *right)
{
	const struct function *a = left, *b = right;

	return COMPARE(a->address, b->address);
}

struct die_index *die_index_new(Dwarf *dwarf)
{
	struct die_index *index = g_new0(struct die_index, 1);

	index->scopes = g_ptr_array_new_with_free_func(g_free);
	index->functions = g_array_new(false, false, sizeof(struct function));
	index->typedefs = g_hash_table_new(NULL, NULL);
	index->classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	add_units(index, dwarf);
	add_units(index, dwarf_getalt(dwarf)); /* what dwz has moved to a shared file */
	g_ptr_array_sort(index->scopes, compare_scopes);
	g_array_sort(index->functions, compare_functions);
	for (size_t i = 0; i < index->scopes->len; i++) {
		struct scope *scope = index->scopes->pdata[i];

		if (die_is_class(&scope->die) && dwarf_hasattr(&scope->die, DW_AT_byte_size))
			add_class(index, scope);
	}
	return index;
}

void die_index_free(struct die_index *index)
{
	if (!index)
		return;
	g_hash_table_unref(index->classes);
	g_hash_table_unref(index->typedefs);
	g_array_unref(index->functions);
	g_ptr_array_unref(index->scopes);
	g_free(index);
}

bool die_index_has_types(const struct die_index *index)
{
	return index->has_types;
}

bool die_index_function(const struct die_index *index, uint64_t *address, uint64_t size,
			Dwarf_Die *die)
{
	const struct function *functions = (const struct function *)index->functions->data;
	size_t nr = index->functions->len;
	size_t first = COUNT_LEADING(function, functions, nr, function->address < *address);

	if (first == nr || functions[first].address - *address >= MAX(size, 1))
		return false;
	*address = functions[first].address;
	*die = functions[first].die;
	return true;
}

bool die_index_class(const struct die_index *index, const char *name, Dwarf_Die *die)
{
	g_autofree char *key = type_name_key(name);
	const struct scope *scope = g_hash_table_lookup(index->classes, key);

	if (scope)
		*die = scope->die;
	return scope;
}

static const struct scope *last_before(const struct die_index *index, uintptr_t limit)
{
	struct scope **scopes = (struct scope **)index->scopes->pdata;
	size_t nr = COUNT_LEADING(scope, scopes, index->scopes->len,
				  position(&(*scope)->die) < limit);

	return nr ? scopes[nr - 1] : NULL;
}

bool die_index_scope(const struct die_index *index, Dwarf_Die *die, Dwarf_Die *scope)
{
	Dwarf_Die declaration = die_last(die_last(*die, DW_AT_abstract_origin),
					 DW_AT_specification);
	const struct scope *found = last_before(index, position(&declaration));

	while (found && found->last < position(&declaration))
		found = found->outer;
	if (found)
		*scope = die_last(found->die, DW_AT_signature);
	return found;
}

/* A namespace without one is called what the demangler calls it. */
static const char *bare_name(const struct die_index *index, Dwarf_Die *die)
{
	const char *name = dwarf_diename(die) ?: g_hash_table_lookup(index->typedefs, die->addr);

	if (name)
		return name;
	return dwarf_tag(die) == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed}";
}

char *die_index_name(const struct die_index *index, Dwarf_Die *die)
{
	GString *name = g_string_new(bare_name(index, die));
	Dwarf_Die scope = *die;

	for (int i = 0; i < MAX_NESTING && die_index_scope(index, &scope, &scope); i++) {
		g_string_prepend(name, "::");
		g_string_prepend(name, bare_name(index, &scope));
	}
	return g_string_free(name, false);
}
