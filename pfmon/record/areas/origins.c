// SPDX-License-Identifier: MIT
#include <glib.h>
#include <inttypes.h>

#include "debuginfo/demangle.h"
#include "debuginfo/dwarf/lines.h"
#include "debuginfo/objects.h"
#include "record/areas/origins.h"
#include "record/preload.h"

struct origins {
	GHashTable *all;
	GHashTable *objects; /* from a symbol, or a binary for its rest, to an origin */
	GHashTable *symbols; /* these two by binary */
	GHashTable *lines;
};

static guint hash_origin(const void *key)
{
	return g_str_hash(((const struct origin *)key)->name);
}

/* The compiler may make several calls of one line, and they are one site. */
static gboolean are_same(const void *one, const void *other)
{
	const struct origin *a = one, *b = other;

	return a->kind == b->kind && a->binary == b->binary && !strcmp(a->name, b->name) &&
	       (a->is_site || a->address == b->address);
}

static void free_origin(void *origin)
{
	g_free(((struct origin *)origin)->name);
	g_free(origin);
}

static void free_symbols(void *symtab)
{
	symtab_free(symtab);
}

static void free_lines(void *lines)
{
	lines_close(lines);
}

struct origins *origins_new(void)
{
	struct origins *origins = g_new(struct origins, 1);

	origins->all = g_hash_table_new_full(hash_origin, are_same, free_origin, NULL);
	origins->objects = g_hash_table_new(NULL, NULL);
	origins->symbols = g_hash_table_new_full(NULL, NULL, NULL, free_symbols);
	origins->lines = g_hash_table_new_full(NULL, NULL, NULL, free_lines);
	return origins;
}

void origins_free(struct origins *origins)
{
	g_hash_table_unref(origins->all);
	g_hash_table_unref(origins->objects);
	g_hash_table_unref(origins->symbols);
	g_hash_table_unref(origins->lines);
	g_free(origins);
}

/* Takes the name. */
static const struct origin *intern(struct origins *origins, struct origin wanted)
{
	struct origin *origin = g_hash_table_lookup(origins->all, &wanted);

	if (origin) {
		g_free(wanted.name);
		return origin;
	}
	origin = g_memdup2(&wanted, sizeof(wanted));
	g_hash_table_add(origins->all, origin);
	return origin;
}

const struct origin *origins_plain(struct origins *origins, enum pmu_area_kind kind,
				   const char *name)
{
	return intern(origins, (struct origin){ kind, .name = g_strdup(name) });
}

static char *readable(const struct symbol *symbol)
{
	return demangle(symbol->name) ?: g_strdup(symbol->name);
}

/* A clone, such as f.constprop.0, goes by the name in the source. */
static char *name_function(const struct symbol *symbol)
{
	g_autofree char *name = g_strndup(symbol->name, strcspn(symbol->name, "."));

	return demangle(name) ?: g_steal_pointer(&name);
}

static bool find_line(struct origins *origins, struct binary *binary, uint64_t address,
		      struct source_line *line, const char **inlined)
{
	g_autofree char *problem = NULL;
	void *lines;

	if (!g_hash_table_lookup_extended(origins->lines, binary, NULL, &lines)) {
		lines = lines_open(binary->path, &binary->id, &problem);
		g_hash_table_insert(origins->lines, binary, lines);
	}
	return lines && lines_find_own(lines, address, line, inlined);
}

static char *name_site(struct origins *origins, struct binary *binary, uint64_t address)
{
	const struct symbol *symbol = binary ? binary_function(binary, address) : NULL;
	g_autofree char *function = symbol ? name_function(symbol) : NULL;
	struct source_line line;
	const char *inlined;

	if (!binary)
		return g_strdup_printf("code at %#" PRIx64, address);
	if (!symbol)
		return g_strdup_printf("%s+%#" PRIx64, basename(binary->path), address);
	if (!find_line(origins, binary, address, &line, &inlined))
		return g_strdup_printf("%s+%#" PRIx64, function, address - symbol->address);
	return g_strdup_printf("%s (%s:%u)", inlined ?: function, basename(line.file), line.number);
}

const struct origin *origins_site(struct origins *origins, enum pmu_area_kind kind,
				  struct binary *binary, uint64_t address)
{
	g_autofree char *site = NULL;

	if (binary && preload_is_runtime(binary->path))
		return origins_object(origins, binary, NULL);
	site = name_site(origins, binary, address);
	return intern(origins, (struct origin){ kind,
						g_strconcat(kind == PMU_AREA_HEAP ? "" : "mmap in ",
							    site, NULL),
						binary, address, .is_site = true });
}

static const struct origin *make_object(struct origins *origins, struct binary *binary,
					const struct symbol *symbol)
{
	struct origin origin = { PMU_AREA_STATIC, .binary = binary };

	if (preload_is_runtime(binary->path))
		return origins_plain(origins, PMU_AREA_ANONYMOUS, "pfmon's runtime");
	origin.name = symbol ? readable(symbol) :
			       g_strconcat("other data of ", basename(binary->path), NULL);
	origin.address = symbol ? symbol->address : 0;
	return intern(origins, origin);
}

const struct origin *origins_object(struct origins *origins, struct binary *binary,
				    const struct symbol *symbol)
{
	void *key = (void *)symbol ?: (void *)binary;
	const struct origin *origin = g_hash_table_lookup(origins->objects, key);

	if (!origin) {
		origin = make_object(origins, binary, symbol);
		g_hash_table_insert(origins->objects, key, (void *)origin);
	}
	return origin;
}

const struct symtab *origins_symbols(struct origins *origins, const struct binary *binary)
{
	struct symtab *symtab = g_hash_table_lookup(origins->symbols, binary);

	if (!symtab) {
		symtab = objects_read(binary);
		g_hash_table_insert(origins->symbols, (void *)binary, symtab);
	}
	return symtab;
}
