// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "debuginfo/objects.h"
#include "follow/maps.h"
#include "follow/proc.h"
#include "record/areas/layout.h"

/* The stack and the heap grow unannounced, so each is given up to this much of the gap beside it. */
#define GROWTH (UINT64_C(1) << 32)

struct layout *layout_new(struct origins *origins, uint64_t since_ns)
{
	struct layout *layout = g_new0(struct layout, 1);

	layout->origins = origins;
	layout->since_ns = since_ns;
	layout->nr_holders = 1;
	layout->modules = g_array_new(false, false, sizeof(struct loaded));
	layout->shown = ranges_new();
	layout->keys = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	for (int i = 0; i < PMUI_NR_AREA_LAYERS; i++)
		layout->layers[i] = ranges_new();
	return layout;
}

void layout_drop(struct layout *layout)
{
	if (--layout->nr_holders)
		return;
	g_array_unref(layout->modules);
	g_tree_unref(layout->shown);
	g_hash_table_unref(layout->keys);
	for (int i = 0; i < PMUI_NR_AREA_LAYERS; i++)
		g_tree_unref(layout->layers[i]);
	g_free(layout);
}

static void copy_key(void *key, void *range, void *keys)
{
	g_hash_table_insert(keys, key, g_memdup2(range, sizeof(struct range)));
}

struct layout *layout_fork(const struct layout *parent, uint64_t since_ns)
{
	struct layout *child = layout_new(parent->origins, since_ns);

	g_array_append_vals(child->modules, parent->modules->data, parent->modules->len);
	child->heap = parent->heap;
	ranges_copy(child->shown, parent->shown);
	g_hash_table_foreach(parent->keys, copy_key, child->keys);
	return child;
}

static struct loaded *module_at(const struct layout *layout, size_t index)
{
	return &g_array_index(layout->modules, struct loaded, index);
}

static bool holds(const struct loaded *module, uint64_t address)
{
	return address >= module->start && address < module->end;
}

struct loaded *layout_module(const struct layout *layout, uint64_t address, uint64_t time_ns)
{
	struct loaded *found = NULL;

	for (size_t i = layout->modules->len; i-- && (!found || found->since_ns > time_ns);)
		if (holds(module_at(layout, i), address))
			found = module_at(layout, i);
	return found;
}

static void add_module(struct layout *layout, struct catalog *catalog,
		       const struct mapped_code *code, uint64_t offset, uint64_t time_ns)
{
	const struct loaded *old = layout_module(layout, code->start, UINT64_MAX);
	struct binary *binary = catalog_mapped(catalog, code);
	struct loaded module = { .bias = binary_bias(binary, code->start, offset),
				 .binary = binary,
				 .since_ns = time_ns };

	if (binary->kind != BINARY_FILE ||
	    (old && old->binary == binary && old->bias == module.bias) ||
	    !objects_extent(binary, &module.start, &module.end))
		return;
	module.start += module.bias;
	module.end += module.bias;
	g_array_append_val(layout->modules, module);
}

/* The command has inherited pfmon's. */
static uint64_t stack_limit(void)
{
	struct rlimit limit;

	return getrlimit(RLIMIT_STACK, &limit) ? GROWTH : MIN(limit.rlim_cur, GROWTH);
}

static void add_shown(struct layout *layout, const struct mapped_code *code, uint64_t last_end)
{
	struct range range = { code->start, .end = code->start + code->length };
	enum pmu_area_kind kind = code->inode ? PMU_AREA_FILE : PMU_AREA_ANONYMOUS;
	const char *name = *code->path ? code->path : LAYOUT_UNKNOWN;

	if (!strcmp(name, "[stack]")) {
		kind = PMU_AREA_STACK;
		name = "stack of the main thread";
		range.start = MIN(range.start,
				  range.end - MIN(stack_limit(), range.end - last_end));
	} else if (!strcmp(name, "[heap]")) {
		name = layout->is_told ? "heap outside any block" : "heap";
		layout->heap = range;
		layout->heap.origin = origins_plain(layout->origins, kind, name);
		range.end += GROWTH;
	}
	range.origin = origins_plain(layout->origins, kind, name);
	ranges_set(layout->shown, range);
}

void layout_read(struct layout *layout, struct catalog *catalog, pid_t pid, uint64_t time_ns)
{
	FILE *maps = proc_open_maps(pid);
	g_autofree char *line = NULL;
	uint64_t last_end = 0;
	size_t size = 0;

	layout->read_ns = clock_now_ns();
	if (!maps)
		return;
	while (getline(&line, &size, maps) > 0) {
		struct maps_line mapping;
		struct mapped_code code;

		if (!maps_line_parse(&mapping, line))
			continue;
		code = (struct mapped_code){ pid, mapping.path, mapping.inode, mapping.start,
					     .length = mapping.end - mapping.start };
		if (mapping.is_code && mapping.inode)
			add_module(layout, catalog, &code, mapping.offset, time_ns);
		add_shown(layout, &code, last_end);
		last_end = mapping.end;
	}
	fclose(maps);
}

static struct range find_object(const struct layout *layout, const struct loaded *module,
				uint64_t address)
{
	const struct symtab *symtab = origins_symbols(layout->origins, module->binary);
	const struct symtab_entry *entry = symtab_find(symtab, address - module->bias);
	const struct symbol *symbol = entry ? &entry->symbol : NULL;
	const struct origin *origin = origins_object(layout->origins, module->binary, symbol);

	if (!symbol)
		return (struct range){ module->start, module->end, origin };
	return (struct range){ module->bias + symbol->address,
			       module->bias + symbol->address + symbol->size, origin };
}

static struct range find_static(const struct layout *layout, uint64_t key)
{
	uint64_t address = pmui_key_address(key);

	for (size_t i = layout->modules->len; i--;) {
		const struct loaded *module = module_at(layout, i);

		if (module->key == key - address && holds(module, address))
			return find_object(layout, module, address);
	}
	return (struct range){ 0 };
}

struct range layout_find_key(const struct layout *layout, uint64_t key)
{
	const struct range *known = g_hash_table_lookup(layout->keys, (void *)key);

	if (known)
		return *known;
	return pmui_key_kind(key) == PMUI_KEY_STATIC ? find_static(layout, key) :
						       (struct range){ 0 };
}

struct range layout_find_below(const struct layout *layout, uint64_t address, uint64_t time_ns)
{
	const struct loaded *module = layout_module(layout, address, time_ns);
	const struct range *range;

	if (module)
		return find_object(layout, module, address);
	range = ranges_find(layout->shown, address);
	if (!range)
		return (struct range){ 0 };
	return range->origin == layout->heap.origin ? layout->heap : *range;
}

struct range layout_find(const struct layout *layout, uint64_t address, uint64_t time_ns)
{
	for (int i = 0; i < PMUI_NR_AREA_LAYERS; i++) {
		const struct range *range = ranges_find(layout->layers[i], address);

		if (range)
			return *range;
	}
	return layout_find_below(layout, address, time_ns);
}
