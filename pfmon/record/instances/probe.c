// SPDX-License-Identifier: MIT
#include <string.h>

#include "debuginfo/vtables.h"
#include "record/instances/probe.h"

struct probes {
	const struct filters *filters;
	GHashTable *classes; /* by type */
	GHashTable *owners;  /* the names of the classes whose methods have probes */
	GPtrArray *bare_classes;
	GPtrArray *of_functions;
	GPtrArray *dynamic; /* by id, less 1 */
};

static void free_probe(void *data)
{
	struct instance_probe *probe = data;

	g_free(probe->label);
	g_free(probe->operands);
	g_free(probe);
}

struct probes *probes_new(const struct filters *filters)
{
	struct probes *probes = g_new(struct probes, 1);

	probes->filters = filters;
	probes->classes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)class_free);
	probes->owners = g_hash_table_new(NULL, NULL);
	probes->bare_classes = g_ptr_array_new_with_free_func((GDestroyNotify)class_free);
	probes->of_functions = g_ptr_array_new_with_free_func(free_probe);
	probes->dynamic = g_ptr_array_new_with_free_func(free_probe);
	return probes;
}

void probes_free(struct probes *probes)
{
	g_hash_table_unref(probes->classes);
	g_hash_table_unref(probes->owners);
	g_ptr_array_unref(probes->bare_classes);
	g_ptr_array_unref(probes->of_functions);
	g_ptr_array_unref(probes->dynamic);
	g_free(probes);
}

static const struct class *class_of(struct probes *probes, const struct type *type)
{
	struct class *class = g_hash_table_lookup(probes->classes, type);

	if (!class) {
		class = class_new(type, NULL);
		g_hash_table_insert(probes->classes, (void *)type, class);
	}
	return class;
}

static bool points_to_struct(const struct type *type)
{
	return type->kind == TYPE_POINTER && type->target->kind == TYPE_STRUCT;
}

static const struct parameter *instance_parameter(const struct signature *signature,
						  const char *symbol)
{
	if (signature->has_this)
		return signature->parameters[0].type->target ? &signature->parameters[0] : NULL;
	/* In C++, only what is extern "C" counts as a C function. */
	if (signature->is_cxx && g_str_has_prefix(symbol, "_Z"))
		return NULL;
	for (size_t i = 0; i < signature->nr_parameters; i++) {
		if (points_to_struct(signature->parameters[i].type))
			return &signature->parameters[i];
	}
	return NULL;
}

bool probe_has_instance(const struct signature *signature, const char *symbol)
{
	return signature && instance_parameter(signature, symbol);
}

/* Either may have template arguments. */
static bool is_named_like(const char *name, const struct type *type)
{
	Dwarf_Die die = type->die;
	const char *bare = dwarf_diename(&die) ?: "";
	size_t length = strcspn(name, "<");

	return length && length == strcspn(bare, "<") && !strncmp(name, bare, length);
}

/* A constructor is named like its class, or like the base from which it is inherited. */
static bool is_constructor(const char *name, const struct type *type)
{
	const struct member *members;
	size_t nr;

	if (is_named_like(name, type))
		return true;
	members = type_members(type, &nr);
	for (size_t i = 0; i < nr; i++) {
		if (members[i].is_base && is_named_like(name, members[i].type))
			return true;
	}
	return false;
}

static enum probe_role role_of(const struct signature *signature, const struct type *type)
{
	if (!signature->has_this)
		return PROBE_FUNCTION;
	if (signature->name[0] == '~')
		return PROBE_DESTRUCTOR;
	return is_constructor(signature->name, type) ? PROBE_CONSTRUCTOR : PROBE_METHOD;
}

bool probes_need_lifetime(struct probes *probes, const struct signature *signature)
{
	const struct type *type = signature->has_this ? signature->parameters[0].type->target :
							NULL;
	const GArray *ancestors;

	if (!type || role_of(signature, type) == PROBE_METHOD)
		return false;
	ancestors = class_of(probes, type)->ancestors;
	for (guint i = 0; i < ancestors->len; i++) {
		GQuark name = g_array_index(ancestors, struct ancestor, i).name;

		if (g_hash_table_contains(probes->owners, GUINT_TO_POINTER(name)))
			return true;
	}
	return false;
}

static void find_instance(struct probes *probes, struct instance_probe *probe,
			  const struct signature *signature, const char *symbol,
			  struct fetch_list *list)
{
	const struct parameter *parameter = instance_parameter(signature, symbol);

	if (!parameter || value_pointer(parameter, list) != INSTANCE_FETCH_OBJECT)
		return;
	probe->kind = INSTANCE_PLAIN;
	probe->class = class_of(probes, parameter->type->target);
	probe->role = role_of(signature, probe->class->type);
	if (signature->has_this)
		g_hash_table_add(probes->owners, GUINT_TO_POINTER(probe->class->name));
	if (probe->role == PROBE_CONSTRUCTOR)
		return;
	if (signature->is_cxx && probe->class->has_vtable) {
		probe->kind = INSTANCE_DYNAMIC;
		fetch_list_add_memory(list, INSTANCE_FETCH_OBJECT, 0, sizeof(uint64_t));
	}
	probe->label = label_new(probe->class->type, INSTANCE_FETCH_OBJECT, list);
}

const struct instance_probe *probes_of_function(struct probes *probes,
						const struct signature *signature,
						const char *symbol, struct fetch_list *at_entry)
{
	struct instance_probe probe = {};

	if (!signature)
		return NULL;
	find_instance(probes, &probe, signature, symbol, at_entry);
	if (probes->filters)
		probe.operands = filters_bind_function(probes->filters, signature, probe.class,
						       INSTANCE_FETCH_OBJECT, at_entry);
	if (!probe.class && !probe.operands)
		return NULL;
	g_ptr_array_add(probes->of_functions, g_memdup2(&probe, sizeof(probe)));
	return probes->of_functions->pdata[probes->of_functions->len - 1];
}

/* Returns its id. */
static uint32_t add_dynamic(struct probes *probes, const char *name, const struct type *type,
			    struct fetch_list *list)
{
	struct instance_probe *probe = g_new0(struct instance_probe, 1);

	fetch_list_add(list, (struct fetch){ .kind = FETCH_GENERAL, .size = sizeof(uint64_t) });
	if (type && type->is_complete) {
		probe->class = class_of(probes, type);
		probe->label = label_new(type, INSTANCE_FETCH_OBJECT, list);
	} else {
		probe->class = class_new(NULL, type ? type->name : name);
		g_ptr_array_add(probes->bare_classes, (void *)probe->class);
	}
	if (probes->filters)
		probe->operands = filters_bind_class(probes->filters, probe->class,
						     INSTANCE_FETCH_OBJECT, list);
	g_ptr_array_add(probes->dynamic, probe);
	return probes->dynamic->len;
}

static void add_vtable(struct probes *probes, GByteArray *table, guint index,
		       const struct vtable_symbol *symbol, struct signatures *signatures)
{
	struct vtable vtable = { symbol->address, symbol->size, .fetches = table->len };
	const struct type *type = NULL;
	struct fetch_list list = {};

	if (signatures && !symbol->is_ambiguous)
		type = signatures_class(signatures, symbol->class);
	vtable.id = add_dynamic(probes, symbol->class, type, &list);
	vtable.nr_fetches = list.nr;
	((struct vtable_table *)table->data)->vtables[index] = vtable;
	g_byte_array_append(table, (const guint8 *)list.fetches, list.nr * sizeof(*list.fetches));
	fetch_list_clear(&list);
}

GBytes *probes_of_vtables(struct probes *probes, const GArray *symbols,
			  struct signatures *signatures)
{
	size_t size = sizeof(struct vtable_table) + symbols->len * sizeof(struct vtable);
	GByteArray *table = g_byte_array_set_size(g_byte_array_new(), size);

	*(struct vtable_table *)table->data = (struct vtable_table){ .nr = symbols->len };
	for (guint i = 0; i < symbols->len; i++)
		add_vtable(probes, table, i, &g_array_index(symbols, struct vtable_symbol, i),
			   signatures);
	return g_byte_array_free_to_bytes(table);
}

const struct instance_probe *probes_dynamic(const struct probes *probes, uint64_t id)
{
	return id - 1 < probes->dynamic->len ? probes->dynamic->pdata[id - 1] : NULL;
}
