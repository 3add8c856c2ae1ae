// SPDX-License-Identifier: MIT
#include <glib.h>

#include "debuginfo/dwarf/die_index.h"
#include "debuginfo/dwarf/type.h"

struct types {
	const struct die_index *index;
	GHashTable *known; /* from an entry's address to its struct known_type */
	GPtrArray *all;	   /* owns them */
	GStringChunk *names;
	unsigned int depth;
};

struct known_type {
	struct type type;
	struct types *types;
	GArray *members; /* or NULL, so far */
};

static const struct type void_type = { .kind = TYPE_VOID, .name = "void" };
static const struct type unknown_type = { .kind = TYPE_UNKNOWN, .name = "?" };

static void free_known(void *data)
{
	struct known_type *known = data;

	if (known->members)
		g_array_unref(known->members);
	g_free(known);
}

struct types *types_new(const struct die_index *index)
{
	struct types *types = g_new0(struct types, 1);

	types->index = index;
	types->known = g_hash_table_new(NULL, NULL);
	types->all = g_ptr_array_new_with_free_func(free_known);
	types->names = g_string_chunk_new(4096);
	return types;
}

void types_free(struct types *types)
{
	if (!types)
		return;
	g_string_chunk_free(types->names);
	g_ptr_array_unref(types->all);
	g_hash_table_unref(types->known);
	g_free(types);
}

static struct type *new_type(struct types *types, const struct type *like)
{
	struct known_type *known = g_new(struct known_type, 1);

	*known = (struct known_type){ .type = *like, .types = types };
	g_ptr_array_add(types->all, known);
	return &known->type;
}

static const char *keep_name(struct types *types, char *name)
{
	const char *kept = g_string_chunk_insert_const(types->names, name);

	g_free(name);
	return kept;
}

static void read_complex(struct types *types, struct type *type)
{
	struct type part = *type;

	part.kind = TYPE_FLOAT;
	part.size /= 2;
	type->kind = TYPE_COMPLEX;
	type->target = new_type(types, &part);
}

static void read_base(struct types *types, struct type *type)
{
	uint64_t encoding = die_number(&type->die, DW_AT_encoding, 0);

	type->name = dwarf_diename(&type->die) ?: type->name;
	type->is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
	switch (encoding) {
	case DW_ATE_boolean:
		type->kind = TYPE_BOOL;
		break;
	case DW_ATE_signed_char:
	case DW_ATE_unsigned_char:
		type->kind = type->size == 1 ? TYPE_CHAR : TYPE_INTEGER;
		break;
	case DW_ATE_signed:
	case DW_ATE_unsigned:
	case DW_ATE_UTF:
		type->kind = TYPE_INTEGER;
		break;
	case DW_ATE_float:
		type->kind = TYPE_FLOAT;
		break;
	case DW_ATE_complex_float:
		read_complex(types, type);
		break;
	default:
		break;
	}
}

static void read_pointer(struct types *types, struct type *type, enum type_kind kind)
{
	const char *sign = kind == TYPE_POINTER ? "*" : "&";

	type->target = types_of(types, &type->die);
	type->kind = kind;
	type->size = sizeof(uint64_t);
	if (type->target->kind != TYPE_POINTER)
		sign = kind == TYPE_POINTER ? " *" : " &";
	type->name = keep_name(types, g_strconcat(type->target->name, sign, NULL));
}

/* 0 unless its bounds are constants. */
static uint64_t dimension_length(Dwarf_Die *range)
{
	Dwarf_Sword usual = 0;
	uint64_t lower;
	Dwarf_Die unit;

	if (dwarf_diecu(range, &unit, NULL, NULL))
		dwarf_default_lower_bound(dwarf_srclang(&unit), &usual);
	lower = die_number(range, DW_AT_lower_bound, usual);
	return die_number(range, DW_AT_count,
			  die_number(range, DW_AT_upper_bound, lower - 1) + 1 - lower);
}

/*
 * One of several dimensions is taken as one of all its elements.  dwarf_aggregate_size()
 * fails in a unit that names no language, as dwz's do, and on elements from a type unit.
 */
static void read_array(struct types *types, struct type *type)
{
	uint64_t nr = 1;
	Dwarf_Die range;

	type->target = types_of(types, &type->die);
	type->kind = die_flag(&type->die, DW_AT_GNU_vector) ? TYPE_VECTOR : TYPE_ARRAY;
	die_for_each_child(&range, &type->die)
		nr *= dimension_length(&range);
	type->size = type->size ?: nr * type->target->size;
	type->name = keep_name(types, g_strconcat(type->target->name, "[]", NULL));
}

static void read_member_pointer(struct types *types, struct type *type)
{
	bool is_method = types_of(types, &type->die)->kind == TYPE_FUNCTION;

	type->kind = TYPE_MEMBER_POINTER;
	type->size = is_method ? 2 * sizeof(uint64_t) : sizeof(uint64_t);
	type->name = "pointer to member";
}

static void read_named(struct types *types, struct type *type, enum type_kind kind)
{
	type->kind = kind;
	type->name = keep_name(types, die_index_name(types->index, &type->die));
	type->is_complete = dwarf_hasattr(&type->die, DW_AT_byte_size);
	if (kind == TYPE_ENUM)
		type->is_signed = types_of(types, &type->die)->is_signed;
	else if (!type->is_complete && die_index_class(types->index, type->name, &type->die))
		type->is_complete = true;
	type->size = die_number(&type->die, DW_AT_byte_size, 0);
}

static void read_type(struct types *types, struct type *type)
{
	type->size = die_number(&type->die, DW_AT_byte_size, 0);
	type->is_complete = true;
	switch (dwarf_tag(&type->die)) {
	case DW_TAG_base_type:
		read_base(types, type);
		break;
	case DW_TAG_pointer_type:
		read_pointer(types, type, TYPE_POINTER);
		break;
	case DW_TAG_unspecified_type: /* std::nullptr_t, or an assembler's "unknown" */
		if (dwarf_diename(&type->die))
			read_pointer(types, type, TYPE_POINTER);
		break;
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		read_pointer(types, type, TYPE_REFERENCE);
		break;
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
		read_named(types, type, TYPE_STRUCT);
		break;
	case DW_TAG_union_type:
		read_named(types, type, TYPE_UNION);
		break;
	case DW_TAG_enumeration_type:
		read_named(types, type, TYPE_ENUM);
		break;
	case DW_TAG_array_type:
		read_array(types, type);
		break;
	case DW_TAG_ptr_to_member_type:
		read_member_pointer(types, type);
		break;
	case DW_TAG_subroutine_type:
		type->kind = TYPE_FUNCTION;
		type->name = "function";
		break;
	default:
		break;
	}
}

static const struct type *types_at(struct types *types, Dwarf_Die *die)
{
	struct type *type;
	Dwarf_Die bare;
	int peeled = dwarf_peel_type(die, &bare);

	if (peeled)
		return peeled > 0 ? &void_type : &unknown_type;
	bare = die_last(bare, DW_AT_signature);
	type = g_hash_table_lookup(types->known, bare.addr);
	if (type || types->depth > TYPE_MAX_DEPTH)
		return type ?: &unknown_type;
	type = new_type(types, &unknown_type);
	type->die = bare;
	types->depth++;
	read_type(types, type);
	types->depth--;
	/* Only now, so that no chain of targets is a circle. */
	g_hash_table_insert(types->known, bare.addr, type);
	return type;
}

const struct type *types_of(struct types *types, Dwarf_Die *die)
{
	Dwarf_Die type;

	if (die_follow(die, DW_AT_type, &type))
		return types_at(types, &type);
	return dwarf_hasattr_integrate(die, DW_AT_type) ? &unknown_type : &void_type;
}

const struct type *types_find(struct types *types, const char *name)
{
	Dwarf_Die die;

	return die_index_class(types->index, name, &die) ? types_at(types, &die) : NULL;
}

const struct type *types_owner(struct types *types, Dwarf_Die *die)
{
	Dwarf_Die scope;

	if (!die_index_scope(types->index, die, &scope) || !die_is_class(&scope))
		return NULL;
	return types_at(types, &scope);
}

/* Compilers write that of a virtual base as: dup, deref, a constant, minus, deref, plus. */
static void read_offset(Dwarf_Die *die, struct member *member)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *ops;
	size_t nr;

	member->is_virtual = die_number(die, DW_AT_virtuality, 0);
	if (dwarf_getlocation(dwarf_attr(die, DW_AT_data_member_location, &attribute), &ops, &nr))
		return;
	if (nr == 1)
		member->offset = ops[0].number;
	else if (nr == 6 && ops[2].atom >= DW_OP_lit0 && ops[2].atom <= DW_OP_lit31)
		member->vtable_offset = DW_OP_lit0 - ops[2].atom;
	else if (nr == 6)
		member->vtable_offset = (int64_t)-ops[2].number;
}

/* Before DWARF 5, bits count from the top of the storage unit. */
static void read_bits(Dwarf_Die *die, struct member *member)
{
	uint64_t first = die_number(die, DW_AT_data_bit_offset, 0);

	member->bit_size = die_number(die, DW_AT_bit_size, 0);
	if (dwarf_hasattr(die, DW_AT_bit_offset))
		first = 8 * die_number(die, DW_AT_byte_size, member->type->size) -
			die_number(die, DW_AT_bit_offset, 0) - member->bit_size;
	member->offset += first / 8;
	member->bit_offset = first % 8;
}

static void add_member(struct known_type *known, Dwarf_Die *die)
{
	struct member member = { .is_base = dwarf_tag(die) == DW_TAG_inheritance };

	if (!member.is_base &&
	    (dwarf_tag(die) != DW_TAG_member || die_flag(die, DW_AT_declaration)))
		return;
	member.name = dwarf_diename(die);
	member.type = types_of(known->types, die);
	member.is_artificial = die_flag(die, DW_AT_artificial);
	member.alignment = die_number(die, DW_AT_alignment, 0);
	read_offset(die, &member);
	read_bits(die, &member);
	g_array_append_val(known->members, member);
}

const struct member *type_members(const struct type *type, size_t *nr)
{
	struct known_type *known = (struct known_type *)type;
	Dwarf_Die die;

	*nr = 0;
	if (type->kind != TYPE_STRUCT && type->kind != TYPE_UNION)
		return NULL;
	if (!known->members) {
		known->members = g_array_new(false, false, sizeof(struct member));
		die_for_each_child(&die, &known->type.die)
			add_member(known, &die);
	}
	*nr = known->members->len;
	return (const struct member *)known->members->data;
}

/* A class's own member hides one of its base. */
static bool find_member(const struct type *type, const char *name, struct member *member,
			unsigned int depth)
{
	size_t nr;
	const struct member *members = type_members(type, &nr);

	for (size_t i = 0; i < nr; i++) {
		if (!g_strcmp0(members[i].name, name)) {
			*member = members[i];
			return true;
		}
	}
	for (size_t i = 0; i < nr && depth < TYPE_MAX_DEPTH; i++) {
		if (!members[i].name && !members[i].is_virtual &&
		    find_member(members[i].type, name, member, depth + 1)) {
			member->offset += members[i].offset;
			return true;
		}
	}
	return false;
}

bool type_find_member(const struct type *type, const char *name, struct member *member)
{
	return find_member(type, name, member, 0);
}

/* With another allocator, that comes first.  A mere declaration has a name to go by. */
bool type_is_string(const struct type *type)
{
	static const char rest[] =
		"basic_string<char, std::char_traits<char>, std::allocator<char>";
	const char *name = type->name;

	if (type->kind != TYPE_STRUCT || !g_str_has_prefix(name, "std::"))
		return false;
	name += strlen(g_str_has_prefix(name, "std::__cxx11::") ? "std::__cxx11::" : "std::");
	return g_str_has_prefix(name, rest) && !strstr(name + strlen(rest), "::");
}

bool type_is_long_double(const struct type *type)
{
	return type->kind == TYPE_FLOAT && type->size == 16 && !strstr(type->name, "128");
}

const char *type_enumerator(const struct type *type, uint64_t value)
{
	uint64_t mask = type->size < 8 ? (UINT64_C(1) << 8 * type->size) - 1 : UINT64_MAX;
	Dwarf_Die parent = type->die, die;

	die_for_each_child(&die, &parent)
		if (dwarf_tag(&die) == DW_TAG_enumerator &&
		    !((die_number(&die, DW_AT_const_value, ~value) ^ value) & mask))
			return dwarf_diename(&die);
	return NULL;
}
