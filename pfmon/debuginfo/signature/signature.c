// SPDX-License-Identifier: MIT
#include <glib.h>

#include "debuginfo/dwarf/die_file.h"
#include "debuginfo/dwarf/die_index.h"
#include "debuginfo/signature/location.h"
#include "debuginfo/signature/signature.h"

struct signatures {
	struct die_file dies;
	const struct abi *abi;
	struct die_index *index;
	struct types *types;
	GHashTable *found; /* by address */
};

/* A function, while its signature is being read. */
struct reading {
	struct function_entry entry;
	const char *symbol;
	GArray *parameters; /* Dwarf_Die */
	bool is_variadic;
	unsigned int clang_version; /* 0 for another compiler */
	bool is_optimised_by_clang;
	bool is_clone;
};

static const struct abi *abi_of(Elf *elf)
{
	GElf_Ehdr header;

	if (!gelf_getehdr(elf, &header) || header.e_ident[EI_CLASS] != ELFCLASS64)
		return NULL;
	if (header.e_machine == EM_X86_64)
		return &abi_x86_64;
	return header.e_machine == EM_AARCH64 ? &abi_arm64 : NULL;
}

/* Returns the reason why not. */
static const char *read_module(struct signatures *signatures, const char *path,
			       const struct file_id *id)
{
	const char *problem = die_file_open(&signatures->dies, path, id) ?: signatures->dies.flaw;

	if (problem)
		return problem;
	signatures->abi = abi_of(signatures->dies.file.elf);
	if (!signatures->abi)
		return "it is neither for x86-64 nor for arm64";
	signatures->index = die_index_new(signatures->dies.dwarf);
	signatures->types = types_new(signatures->index);
	if (!die_index_has_types(signatures->index))
		return "its debug information has no types; build it with -g, and keep any .dwo files";
	return NULL;
}

struct signatures *signatures_open(const char *path, const struct file_id *id, char **problem)
{
	struct signatures *signatures = g_new0(struct signatures, 1);
	const char *reason = read_module(signatures, path, id);

	signatures->found = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	if (!reason)
		return signatures;
	*problem = g_strdup(reason);
	signatures_close(signatures);
	return NULL;
}

void signatures_close(struct signatures *signatures)
{
	if (!signatures)
		return;
	g_hash_table_unref(signatures->found);
	types_free(signatures->types);
	die_index_free(signatures->index);
	die_file_close(&signatures->dies);
	g_free(signatures);
}

static bool is_clone(const char *symbol)
{
	static const char *const marks[] = { ".isra", ".constprop", ".part", ".specialized",
					     ".arg" };

	for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
		if (strstr(symbol, marks[i]))
			return true;
	return false;
}

static const char *producer(Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Die unit;

	if (!dwarf_diecu(die, &unit, NULL, NULL))
		return "";
	return dwarf_formstring(dwarf_attr_integrate(&unit, DW_AT_producer, &attribute)) ?: "";
}

static unsigned int clang_version(Dwarf_Die *die)
{
	static const char prefix[] = "clang version ";
	const char *found = strstr(producer(die), prefix);

	return found ? strtoul(found + strlen(prefix), NULL, 10) : 0;
}

/* The unit that has the source's language is, after LTO, not the one that has the code. */
static int language(Dwarf_Die die)
{
	Dwarf_Die origin = die_last(die, DW_AT_abstract_origin), unit;
	int found = dwarf_diecu(&origin, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;

	return found < 0 && dwarf_diecu(&die, &unit, NULL, NULL) ? dwarf_srclang(&unit) : found;
}

static bool is_cxx(int language)
{
	return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
	       language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

static bool is_c(int language)
{
	return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
	       language == DW_LANG_C11;
}

static void *origin_of(const Dwarf_Die *die)
{
	return die_last(*die, DW_AT_abstract_origin).addr;
}

/* It takes the place of the abstract parameter that it is an instance of. */
static void add_parameter(GArray *parameters, const Dwarf_Die *die)
{
	for (size_t i = 0; i < parameters->len; i++) {
		if (origin_of(&g_array_index(parameters, Dwarf_Die, i)) == origin_of(die)) {
			g_array_index(parameters, Dwarf_Die, i) = *die;
			return;
		}
	}
	g_array_append_vals(parameters, die, 1);
}

static void add_pack(GArray *parameters, Dwarf_Die *pack)
{
	Dwarf_Die die;

	die_for_each_child(&die, pack)
		add_parameter(parameters, &die);
}

static void add_parameters(struct reading *reading, Dwarf_Die *function)
{
	Dwarf_Die die;

	die_for_each_child(&die, function) {
		if (dwarf_tag(&die) == DW_TAG_formal_parameter)
			add_parameter(reading->parameters, &die);
		else if (dwarf_tag(&die) == DW_TAG_GNU_formal_parameter_pack)
			add_pack(reading->parameters, &die);
		else if (dwarf_tag(&die) == DW_TAG_unspecified_parameters)
			reading->is_variadic = true;
	}
}

static Dwarf_Die *parameter_die(const struct reading *reading, size_t i)
{
	return &g_array_index(reading->parameters, Dwarf_Die, i);
}

/* Clang changes how a static function is called without renaming it. */
static bool is_private_to_clang(struct reading *reading)
{
	return reading->is_optimised_by_clang && !die_flag(&reading->entry.die, DW_AT_external);
}

static bool has_usual_convention(struct reading *reading)
{
	return die_number(&reading->entry.die, DW_AT_calling_convention, DW_CC_normal) ==
	       DW_CC_normal;
}

static bool is_c_or_cxx(const struct reading *reading)
{
	return is_c(language(reading->entry.die)) || is_cxx(language(reading->entry.die));
}

/* DWARF gives the source's type even so.  Clang owns up to a change since its version 15. */
static bool may_have_lost_result(struct reading *reading)
{
	return strstr(reading->symbol, ".isra") || strstr(reading->symbol, ".part") ||
	       !has_usual_convention(reading) ||
	       (is_private_to_clang(reading) && reading->clang_version < 15);
}

static bool follows_abi(struct reading *reading)
{
	if (reading->is_clone || !has_usual_convention(reading) || !is_c_or_cxx(reading))
		return false;
	for (size_t i = 0; is_private_to_clang(reading) && i < reading->parameters->len; i++)
		if (!dwarf_hasattr(parameter_die(reading, i), DW_AT_location))
			return false;
	return true;
}

/* Returns how many parameters it has placed: none can be after one of an unknown shape. */
static size_t place_by_abi(struct reading *reading, struct signature *signature, size_t nr)
{
	const struct abi *abi = reading->entry.abi;
	struct abi_call call = {};
	struct shape shape;

	if (signature->result.type->kind != TYPE_VOID) {
		shape_of(signature->result.type, reading->clang_version, &shape);
		if (!shape.is_unknown)
			abi->place_result(&call, &shape, &signature->result.place);
		else if (abi->can_result_shift_arguments)
			return 0;
	}
	for (size_t i = 0; i < nr; i++) {
		shape_of(signature->parameters[i].type, reading->clang_version, &shape);
		if (shape.is_unknown)
			return i;
		abi->place_argument(&call, &shape, &signature->parameters[i].place);
	}
	return nr;
}

static void place_all(struct reading *reading, struct signature *signature)
{
	bool is_regular = follows_abi(reading);
	size_t nr = place_by_abi(reading, signature, is_regular ? signature->nr_parameters : 0);

	if (!is_c_or_cxx(reading))
		signature->result.place = (struct place){ .kind = PLACE_UNKNOWN };
	else if (may_have_lost_result(reading))
		signature->result.place = (struct place){ .kind = PLACE_DOUBTFUL };
	for (size_t i = 0; i < signature->nr_parameters; i++) {
		struct parameter *parameter = &signature->parameters[i];
		Dwarf_Die *die = parameter_die(reading, i);

		/* Clang's callers may leave anything in the place of one that is never used. */
		if (i >= nr ||
		    (reading->is_optimised_by_clang && !dwarf_hasattr(die, DW_AT_location)))
			parameter->place = location_at_entry(&reading->entry, die,
							     parameter->type->size);
	}
}

static struct signature *describe(struct types *types, struct reading *reading)
{
	size_t nr = reading->parameters->len;
	struct signature *signature = g_malloc0(sizeof(*signature) + nr * sizeof(struct parameter));
	Dwarf_Die *function = &reading->entry.die;

	signature->name = dwarf_diename(function) ?: "";
	signature->owner = types_owner(types, function);
	signature->is_cxx = is_cxx(language(*function));
	signature->is_variadic = reading->is_variadic;
	signature->result = (struct parameter){ .name = "", .type = types_of(types, function) };
	signature->nr_parameters = nr;
	for (size_t i = 0; i < nr; i++) {
		Dwarf_Die *die = parameter_die(reading, i);

		signature->parameters[i] = (struct parameter){
			.name = dwarf_diename(die) ?: "",
			.type = types_of(types, die),
			.is_artificial = die_flag(die, DW_AT_artificial),
		};
	}
	signature->has_this = signature->owner && nr && signature->parameters[0].is_artificial &&
			      signature->parameters[0].type->kind == TYPE_POINTER;
	return signature;
}

static struct signature *read_signature(struct signatures *signatures, const struct symbol *symbol)
{
	g_autoptr(GArray) parameters = g_array_new(false, false, sizeof(Dwarf_Die));
	struct reading reading = {
		.entry = { .abi = signatures->abi, .address = symbol->address },
		.symbol = symbol->name,
		.parameters = parameters,
		.is_clone = is_clone(symbol->name),
	};
	Dwarf_Die *function = &reading.entry.die, origin;
	struct signature *signature;

	if (!die_index_function(signatures->index, &reading.entry.address, symbol->size,
				function) ||
	    language(*function) == DW_LANG_Mips_Assembler)
		return NULL;
	reading.clang_version = clang_version(function);
	reading.is_optimised_by_clang = reading.clang_version &&
					(die_flag(function, DW_AT_call_all_calls) ||
					 die_flag(function, DW_AT_GNU_all_call_sites));
	/* A clone lists those that it has lost last, or not at all. */
	origin = die_last(*function, DW_AT_abstract_origin);
	if (reading.is_clone || reading.clang_version)
		add_parameters(&reading, &origin);
	add_parameters(&reading, function);
	signature = describe(signatures->types, &reading);
	place_all(&reading, signature);
	return signature;
}

const struct signature *signatures_find(struct signatures *signatures, const struct symbol *symbol)
{
	struct signature *signature = g_hash_table_lookup(signatures->found,
							  GSIZE_TO_POINTER(symbol->address));

	if (!signature) {
		signature = read_signature(signatures, symbol);
		g_hash_table_insert(signatures->found, GSIZE_TO_POINTER(symbol->address),
				    signature);
	}
	return signature;
}

const struct type *signatures_class(struct signatures *signatures, const char *name)
{
	return types_find(signatures->types, name);
}
