// SPDX-License-Identifier: MIT
#include <dwarf.h>
#include <string.h>

#include "record/instances/class.h"

/* Damaged DWARF may make a class part of itself. */
#define MAX_ANCESTORS 256
#define MAX_STEPS     4096

static bool declares_vtable(const struct type *type)
{
	Dwarf_Die die = type->die;

	/* GCC describes such a class only where its vtable is. */
	return !type->is_complete || dwarf_hasattr(&die, DW_AT_containing_type);
}

static void add_ancestors(struct class *class, const struct type *type, uint64_t offset,
			  bool is_virtual)
{
	struct ancestor ancestor = { g_quark_from_string(type->name), offset, is_virtual };
	const struct member *members;
	size_t nr;

	if (class->ancestors->len == MAX_ANCESTORS)
		return;
	g_array_append_val(class->ancestors, ancestor);
	class->has_vtable |= is_virtual || declares_vtable(type);
	members = type_members(type, &nr);
	for (const struct member *member = members; nr--; member++) {
		class->has_vtable |= member->is_artificial;
		if (member->is_base)
			add_ancestors(class, member->type, offset + member->offset,
				      is_virtual || member->is_virtual);
		else if (!is_virtual)
			class->data_size = MAX(class->data_size,
					       offset + member->offset + member->type->size);
	}
}

struct class *class_new(const struct type *type, const char *name)
{
	struct class *class = g_new0(struct class, 1);

	class->name = g_quark_from_string(type ? type->name : name);
	class->type = type;
	class->ancestors = g_array_new(FALSE, FALSE, sizeof(struct ancestor));
	if (type) {
		class->size = type->size;
		add_ancestors(class, type, 0, false);
	} else {
		class->size = class->data_size = sizeof(uint64_t);
		class->has_vtable = true;
		g_array_append_vals(class->ancestors, &(struct ancestor){ .name = class->name }, 1);
	}
	return class;
}

void class_free(struct class *class)
{
	g_array_unref(class->ancestors);
	g_free(class);
}

bool class_has_virtual_base(const struct class *class, GQuark name)
{
	for (guint i = 0; i < class->ancestors->len; i++) {
		const struct ancestor *base = &g_array_index(class->ancestors, struct ancestor, i);

		if (base->is_virtual && base->name == name)
			return true;
	}
	return false;
}

struct search {
	const struct class *inner;
	unsigned int nr_steps;
};

static bool members_hold(const struct type *type, uint64_t offset, struct search *search);

static bool is_or_holds(const struct type *type, uint64_t offset, struct search *search)
{
	if (++search->nr_steps > MAX_STEPS)
		return false;
	if (type->kind == TYPE_ARRAY)
		return type->target->size <= 1 ||
		       is_or_holds(type->target, offset % type->target->size, search);
	if (type->kind != TYPE_STRUCT && type->kind != TYPE_UNION)
		return false;
	return (!offset && g_quark_try_string(type->name) == search->inner->name) ||
	       members_hold(type, offset, search);
}

/* A base may be taken for an object until the whole is known, so one in a member counts. */
static bool members_hold(const struct type *type, uint64_t offset, struct search *search)
{
	const struct member *members;
	size_t nr;

	if (!type->is_complete)
		return true;
	members = type_members(type, &nr);
	for (const struct member *member = members; nr--; member++) {
		if (member->is_virtual || offset < member->offset)
			continue;
		if (member->type->is_complete && offset - member->offset >= member->type->size)
			continue;
		if (is_or_holds(member->type, offset - member->offset, search))
			return true;
	}
	return false;
}

bool class_holds(const struct class *outer, uint64_t offset, const struct class *inner)
{
	struct search search = { .inner = inner };

	if (outer->name == inner->name)
		return false;
	return outer->type ? members_hold(outer->type, offset, &search) : offset != 0;
}
