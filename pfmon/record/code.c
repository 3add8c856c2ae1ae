// SPDX-License-Identifier: MIT
#include "base/hash.h"
#include "debuginfo/demangle.h"
#include "record/code.h"

/* Past this, all are forgotten, and defined again as they come.  That keeps memory flat. */
#define MAX_DEFINITIONS (1 << 18)

struct code {
	struct journal *journal;
	GHashTable *modules; /* from a binary to its id */
	GHashTable *definitions;
};

/* Its kind, and two numbers that tell it from the others of that kind. */
struct definition {
	uint64_t what;
	uint64_t where;
	uint32_t kind;
	uint32_t id;
};

static guint hash_definition(const void *key)
{
	const struct definition *definition = key;

	return hash_number(hash_scramble(definition->what) + definition->where + definition->kind);
}

static gboolean are_same(const void *one, const void *other)
{
	return !memcmp(one, other, offsetof(struct definition, id));
}

struct code *code_new(struct journal *journal)
{
	struct code *code = g_new(struct code, 1);

	code->journal = journal;
	code->modules = g_hash_table_new(NULL, NULL);
	code->definitions = g_hash_table_new_full(hash_definition, are_same, g_free, NULL);
	return code;
}

void code_free(struct code *code)
{
	if (!code)
		return;
	g_hash_table_unref(code->modules);
	g_hash_table_unref(code->definitions);
	g_free(code);
}

static uint32_t find(const struct code *code, const struct definition *key)
{
	const struct definition *known = g_hash_table_lookup(code->definitions, key);

	return known ? known->id : 0;
}

static uint32_t define(struct code *code, struct definition key, struct pmu_record record)
{
	if (g_hash_table_size(code->definitions) == MAX_DEFINITIONS)
		g_hash_table_remove_all(code->definitions);
	record.kind = key.kind;
	key.id = journal_add(code->journal, record);
	g_hash_table_add(code->definitions, g_memdup2(&key, sizeof(key)));
	return key.id;
}

static uint32_t define_module(struct code *code, const struct binary *binary)
{
	static const enum pmu_module_kind kinds[] = {
		[BINARY_FILE] = PMU_MODULE_FILE,
		[BINARY_VDSO] = PMU_MODULE_MEMORY,
		[BINARY_KERNEL] = PMU_MODULE_KERNEL,
		[BINARY_JIT] = PMU_MODULE_MEMORY,
	};
	const struct pmu_record record = {
		.kind = PMU_RECORD_MODULE,
		FIELDS([PMU_MODULE_KIND] = kinds[binary->kind], [PMU_MODULE_SIZE] = binary->id.size,
		       [PMU_MODULE_MTIME_NS] = binary->id.mtime_ns),
		TEXTS([PMU_MODULE_PATH] = binary->path, [PMU_MODULE_BUILD_ID] =
								binary->id.build_id),
	};
	uint32_t id = journal_add(code->journal, record);

	g_hash_table_insert(code->modules, (void *)binary, GUINT_TO_POINTER(id));
	return id;
}

uint32_t code_module(struct code *code, const struct binary *binary)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(code->modules, binary)) ?:
		       define_module(code, binary);
}

static uint32_t function_id(struct code *code, uint32_t module, const struct symbol *symbol)
{
	const struct definition key = { (uintptr_t)symbol, module, .kind = PMU_RECORD_FUNCTION };
	uint32_t id = find(code, &key);
	g_autofree char *name = NULL;

	if (id)
		return id;
	name = demangle(symbol->name);
	return define(code, key,
		      (struct pmu_record){
			      FIELDS([PMU_FUNCTION_MODULE] = module,
				     [PMU_FUNCTION_ADDRESS] = symbol->address,
				     [PMU_FUNCTION_SIZE] = symbol->size),
			      TEXTS([PMU_FUNCTION_NAME] = name ?: symbol->name,
				    [PMU_FUNCTION_SYMBOL] = name ? symbol->name : NULL) });
}

uint32_t code_function(struct code *code, const struct binary *binary, const struct symbol *symbol)
{
	return function_id(code, code_module(code, binary), symbol);
}

/* The function is part of the key, since a JIT puts new ones at old addresses. */
uint32_t code_location(struct code *code, struct binary *binary, uint64_t address)
{
	const struct symbol *symbol = binary ? binary_function(binary, address) : NULL;
	uint64_t module = binary ? code_module(code, binary) : 0;
	uint32_t function = symbol ? function_id(code, module, symbol) : 0;
	const struct definition key = { address, module << 32 | function,
					.kind = PMU_RECORD_LOCATION };
	uint32_t id = find(code, &key);

	if (id)
		return id;
	if (binary && binary->problem && !symbol)
		journal_note(code->journal, "%s: %s", binary->path, binary->problem);
	return define(
		code, key,
		(struct pmu_record){
			FIELDS([PMU_LOCATION_MODULE] = module, [PMU_LOCATION_ADDRESS] = address,
			       [PMU_LOCATION_FUNCTION] = function) });
}

static uint32_t frame_id(struct code *code, uint32_t location, uint64_t caller, bool is_cut)
{
	const struct definition key = { location, caller << 1 | is_cut, .kind = PMU_RECORD_STACK };

	return find(code, &key) ?:
				  define(code, key,
					 (struct pmu_record){ FIELDS([PMU_STACK_LOCATION] = location,
								     [PMU_STACK_CALLER] = caller,
								     [PMU_STACK_IS_CUT] = is_cut) });
}

uint32_t code_stack(struct code *code, const uint32_t *locations, size_t nr, bool is_cut)
{
	uint32_t stack = 0;

	while (nr--)
		stack = frame_id(code, locations[nr], stack, is_cut && !stack);
	return stack;
}
