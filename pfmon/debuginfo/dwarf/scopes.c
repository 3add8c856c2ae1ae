// SPDX-License-Identifier: MIT
/*
 * libdw's index of units needs .debug_aranges, which clang leaves out.  Its dwarf_getscopes()
 * finds nothing in code that was inlined from another unit, as with -flto.
 */
#include "base/compare.h"
#include "base/search.h"
#include "debuginfo/dwarf/scopes.h"

#define MAX_DEPTH 256

struct range {
	uint64_t start;
	uint64_t end;
	Dwarf_Die die;
};

struct scopes {
	GArray *units;	       /* sorted ranges */
	GHashTable *functions; /* the same, for each unit that was asked about, by its entry */
};

static GArray *new_ranges(void)
{
	return g_array_new(false, false, sizeof(struct range));
}

static void add_ranges(GArray *ranges, Dwarf_Die *die)
{
	struct range range = { .die = *die };
	ptrdiff_t next = 0;
	Dwarf_Addr base;

	/* The linker moves the ranges of code that it has dropped to 0. */
	while ((next = dwarf_ranges(die, next, &base, &range.start, &range.end)) > 0)
		if (range.start && range.start < range.end)
			g_array_append_val(ranges, range);
}

static int compare_starts(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return COMPARE(a->start, b->start);
}

static bool find_in(const GArray *ranges, uint64_t address, Dwarf_Die *die)
{
	const struct range *all = (void *)ranges->data;
	size_t nr = COUNT_LEADING(range, all, ranges->len, range->start <= address);

	if (!nr || address >= all[nr - 1].end)
		return false;
	*die = all[nr - 1].die;
	return true;
}

static void free_ranges(void *ranges)
{
	g_array_unref(ranges);
}

struct scopes *scopes_new(Dwarf *dwarf)
{
	struct scopes *scopes = g_new(struct scopes, 1);
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	scopes->units = new_ranges();
	scopes->functions = g_hash_table_new_full(NULL, NULL, NULL, free_ranges);
	while (!dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL))
		add_ranges(scopes->units, &die);
	g_array_sort(scopes->units, compare_starts);
	if (!scopes->units->len)
		g_clear_pointer(&scopes, scopes_free);
	return scopes;
}

void scopes_free(struct scopes *scopes)
{
	if (!scopes)
		return;
	g_hash_table_unref(scopes->functions);
	g_array_unref(scopes->units);
	g_free(scopes);
}

bool scopes_unit(const struct scopes *scopes, uint64_t address, Dwarf_Die *unit)
{
	return find_in(scopes->units, address, unit);
}

/* A lambda, or the body of an OpenMP region, is an entry within a function whose code it is not. */
static void add_functions(GArray *ranges, Dwarf_Die *parent, unsigned int depth)
{
	Dwarf_Die die;

	if (depth == MAX_DEPTH)
		return;
	die_for_each_child(&die, parent) {
		if (dwarf_tag(&die) == DW_TAG_subprogram)
			add_ranges(ranges, &die);
		add_functions(ranges, &die, depth + 1);
	}
}

bool scopes_function(struct scopes *scopes, uint64_t address, Dwarf_Die *function)
{
	Dwarf_Die unit, contents;
	GArray *ranges;

	if (!scopes_unit(scopes, address, &unit))
		return false;
	ranges = g_hash_table_lookup(scopes->functions, unit.addr);
	if (!ranges) {
		ranges = new_ranges();
		contents = die_unit_contents(&unit);
		add_functions(ranges, &contents, 0);
		g_array_sort(ranges, compare_starts);
		g_hash_table_insert(scopes->functions, unit.addr, ranges);
	}
	return find_in(ranges, address, function);
}

/* Turns @scope into its child that has @address. */
static bool descend(Dwarf_Die *scope, uint64_t address)
{
	Dwarf_Die child;

	die_for_each_child(&child, scope) {
		if (dwarf_tag(&child) != DW_TAG_subprogram && dwarf_haspc(&child, address) > 0) {
			*scope = child;
			return true;
		}
	}
	return false;
}

GArray *scopes_inlined(struct scopes *scopes, uint64_t address)
{
	GArray *calls = g_array_new(false, false, sizeof(Dwarf_Die));
	Dwarf_Die scope;

	if (!scopes_function(scopes, address, &scope))
		return calls;
	while (descend(&scope, address))
		if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine)
			g_array_append_val(calls, scope);
	return calls;
}
