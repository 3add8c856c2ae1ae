// SPDX-License-Identifier: MIT
#include <glib.h>

#include "debuginfo/dwarf/die.h"
#include "debuginfo/signature/shape.h"

/* A constructor of a template's instance is named without the arguments. */
static bool is_constructor(Dwarf_Die *method, Dwarf_Die *owner)
{
	const char *name = dwarf_diename(method) ?: "", *class_name = dwarf_diename(owner) ?: "";
	size_t length = strcspn(class_name, "<");

	return length && !strncmp(name, class_name, length) && !name[length];
}

static bool refers_to(Dwarf_Die *parameter, Dwarf_Die *owner)
{
	Dwarf_Die type;

	if (!die_follow(parameter, DW_AT_type, &type) || dwarf_peel_type(&type, &type))
		return false;
	if (dwarf_tag(&type) != DW_TAG_reference_type &&
	    dwarf_tag(&type) != DW_TAG_rvalue_reference_type)
		return false;
	if (!die_follow(&type, DW_AT_type, &type) || dwarf_peel_type(&type, &type))
		return false;
	return die_last(type, DW_AT_signature).addr == owner->addr;
}

static bool copies_or_moves(Dwarf_Die *method, Dwarf_Die *owner)
{
	unsigned int nr = 0;
	bool is_own = false;
	Dwarf_Die die;

	if (!is_constructor(method, owner))
		return false;
	die_for_each_child(&die, method) {
		if (dwarf_tag(&die) == DW_TAG_formal_parameter &&
		    !die_flag(&die, DW_AT_artificial)) {
			is_own = refers_to(&die, owner);
			nr++;
		}
	}
	return nr == 1 && is_own;
}

static bool is_user_provided(Dwarf_Die *method)
{
	return !die_flag(method, DW_AT_artificial) && !die_flag(method, DW_AT_deleted) &&
	       die_number(method, DW_AT_defaulted, DW_DEFAULTED_no) != DW_DEFAULTED_in_class;
}

/* The Itanium ABI's "non-trivial for the purposes of calls", but for its members' part in it. */
static bool is_pinned_by_methods(Dwarf_Die *owner)
{
	bool has_deleted = false, has_usable = false;
	Dwarf_Die die;

	die_for_each_child(&die, owner) {
		if (die_number(&die, DW_AT_virtuality, DW_VIRTUALITY_none) != DW_VIRTUALITY_none)
			return true;
		if (dwarf_tag(&die) != DW_TAG_subprogram)
			continue;
		if (copies_or_moves(&die, owner)) {
			has_deleted |= die_flag(&die, DW_AT_deleted);
			has_usable |= !die_flag(&die, DW_AT_deleted);
		} else if (!g_str_has_prefix(dwarf_diename(&die) ?: "", "~")) {
			continue;
		}
		if (is_user_provided(&die))
			return true;
	}
	return has_deleted && !has_usable;
}

struct survey {
	struct shape *shape;
	bool is_clang;
	unsigned int depth;
};

static void add_leaf(struct shape *shape, struct leaf leaf)
{
	if (shape->size > SHAPE_MAX_SIZE)
		return;
	if (shape->nr_leaves == SHAPE_MAX_LEAVES || leaf.offset > shape->size ||
	    leaf.size > shape->size - leaf.offset)
		shape->is_unknown = true;
	else if (leaf.size)
		shape->leaves[shape->nr_leaves++] = leaf;
}

static uint64_t add_value(struct survey *survey, const struct type *type, uint64_t offset);

/* These three return the alignment. */
static uint64_t add_elements(struct survey *survey, const struct type *type, uint64_t offset)
{
	uint64_t step = type->target->size, alignment = 1;
	uint64_t end = survey->shape->size > SHAPE_MAX_SIZE ? step :
							      MIN(type->size, SHAPE_MAX_SIZE);

	for (uint64_t at = 0; step && at < end; at += step)
		alignment = add_value(survey, type->target, offset + at);
	return alignment;
}

static uint64_t add_members(struct survey *survey, const struct type *type, uint64_t offset)
{
	uint64_t alignment = 1;
	bool is_packed = false;
	size_t nr;
	const struct member *members = type_members(type, &nr);

	/* GCC leaves out the members of a transparent union, which are pointers or integers. */
	if (type->kind == TYPE_UNION && !nr && type->size > 1)
		add_leaf(survey->shape, (struct leaf){ type, offset, type->size, false });
	for (size_t i = 0; i < nr && !survey->shape->is_unknown; i++) {
		const struct member *member = &members[i];
		uint64_t own = MAX(member->type->size, 1), at = offset + member->offset;
		uint64_t size = (member->bit_offset + member->bit_size + 7) / 8;

		if (member->bit_size)
			add_leaf(survey->shape, (struct leaf){ member->type, at, size, true });
		else
			own = add_value(survey, member->type, at);
		is_packed |= !member->bit_size && member->offset % own;
		alignment = MAX(alignment, MAX(own, member->alignment));
	}
	return is_packed || type->size % alignment ? 1 : alignment;
}

static uint64_t add_class(struct survey *survey, const struct type *type, uint64_t offset)
{
	struct shape *shape = survey->shape;
	Dwarf_Die die = type->die;
	uint64_t convention = die_number(&die, DW_AT_calling_convention, 0), alignment;

	/* GCC leaves a definition out only if the class has a vtable.  Clang does so more often. */
	if (!type->is_complete && survey->is_clang && !type_is_string(type))
		shape->is_unknown = true;
	else if (!type->is_complete || convention == DW_CC_pass_by_reference ||
		 (!convention && is_pinned_by_methods(&die)))
		shape->is_pinned = true;
	if (shape->is_pinned || survey->depth == TYPE_MAX_DEPTH) {
		shape->is_unknown = !shape->is_pinned;
		return 1;
	}
	survey->depth++;
	alignment = add_members(survey, type, offset);
	if (!--survey->depth)
		shape->natural_alignment = alignment;
	return MAX(alignment, die_number(&die, DW_AT_alignment, 1));
}

static uint64_t add_value(struct survey *survey, const struct type *type, uint64_t offset)
{
	switch (type->kind) {
	case TYPE_STRUCT:
	case TYPE_UNION:
		return add_class(survey, type, offset);
	case TYPE_ARRAY:
	case TYPE_COMPLEX:
		return add_elements(survey, type, offset);
	case TYPE_VOID:
	case TYPE_FUNCTION:
	case TYPE_UNKNOWN:
		survey->shape->is_unknown = true;
		return 1;
	default:
		add_leaf(survey->shape, (struct leaf){ type, offset, type->size, false });
		return type->kind == TYPE_MEMBER_POINTER ? sizeof(uint64_t) : MAX(type->size, 1);
	}
}

void shape_of(const struct type *type, bool is_clang, struct shape *shape)
{
	struct survey survey = { .shape = shape, .is_clang = is_clang };

	shape->is_unknown = false;
	shape->is_pinned = false;
	shape->nr_leaves = 0;
	shape->size = type->size;
	shape->is_complex = type->kind == TYPE_COMPLEX;
	shape->natural_alignment = 0;
	shape->alignment = add_value(&survey, type, 0);
	if (!shape->natural_alignment)
		shape->natural_alignment = shape->alignment;
}
