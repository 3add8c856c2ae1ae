// SPDX-License-Identifier: MIT
#include "record/instances/path.h"

/* Of bases to look in, since damaged DWARF may make a class its own. */
#define MAX_BASES 256

/* Something in memory: @member's offset counts from the address that @object fetches. */
struct cursor {
	int object;
	struct member member;
	struct fetch_list *list;
};

static bool is_indirect(const struct type *type)
{
	return type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE;
}

static const struct type *find_member_type(const struct type *type, const char *name, int *budget)
{
	const struct type *found = NULL;
	const struct member *members;
	struct member member;
	size_t nr;

	if (--*budget < 0 || (type->kind != TYPE_STRUCT && type->kind != TYPE_UNION))
		return NULL;
	if (type_find_member(type, name, &member))
		return member.type;
	members = type_members(type, &nr);
	for (size_t i = 0; i < nr && !found; i++) {
		if (members[i].is_base)
			found = find_member_type(members[i].type, name, budget);
	}
	return found;
}

const struct type *path_member_type(const struct type *type, const char *name)
{
	int budget = MAX_BASES;

	return find_member_type(type, name, &budget);
}

static int fetch_word(const struct cursor *cursor)
{
	return fetch_list_add_memory(cursor->list, cursor->object, cursor->member.offset,
				     sizeof(uint64_t));
}

static void follow_pointer(struct cursor *cursor)
{
	cursor->object = fetch_word(cursor);
	cursor->member = (struct member){ .type = cursor->member.type->target };
}

static void enter_member(struct cursor *cursor, struct member member)
{
	member.offset += cursor->member.offset;
	cursor->member = member;
}

static void enter_virtual_base(struct cursor *cursor, const struct member *base)
{
	int distance = fetch_list_add_memory(cursor->list, fetch_word(cursor), base->vtable_offset,
					     sizeof(uint64_t));
	struct fetch address = {
		.kind = FETCH_ADDRESS,
		.from = cursor->object,
		.plus = distance + 1,
		.offset = cursor->member.offset,
		.size = sizeof(uint64_t),
	};

	cursor->object = distance < 0 ? distance : fetch_list_add(cursor->list, address);
	cursor->member = (struct member){ .type = base->type };
}

static bool enter_base_with(struct cursor *cursor, const char *name)
{
	size_t nr;

	for (const struct member *base = type_members(cursor->member.type, &nr); nr--; base++) {
		if (!base->is_base || !path_member_type(base->type, name))
			continue;
		if (base->is_virtual)
			enter_virtual_base(cursor, base);
		else
			enter_member(cursor, *base);
		return true;
	}
	return false;
}

static bool enter(struct cursor *cursor, const char *name)
{
	struct member member;

	if (cursor->member.type->kind == TYPE_REFERENCE)
		follow_pointer(cursor);
	if (cursor->member.type->kind == TYPE_POINTER)
		follow_pointer(cursor);
	if (!path_member_type(cursor->member.type, name))
		return false;
	for (int i = 0; !type_find_member(cursor->member.type, name, &member); i++) {
		if (i == MAX_BASES || !enter_base_with(cursor, name))
			return false;
	}
	enter_member(cursor, member);
	return true;
}

bool path_from_object(struct value *value, const struct type *type, int object,
		      const char *const *names, struct fetch_list *list)
{
	struct cursor cursor = { .object = object, .member.type = type, .list = list };

	for (; *names; names++) {
		if (!enter(&cursor, *names))
			return false;
	}
	value_of_member(value, cursor.object, &cursor.member, list);
	return true;
}

/* Where a member is, of a struct that is passed in registers or on the stack. */
static struct place place_of_member(const struct place *whole, const struct member *member)
{
	struct place place = { .kind = PLACE_UNKNOWN };

	if (whole->kind != PLACE_PIECES || member->bit_size)
		return place;
	for (unsigned int i = 0; i < whole->nr_pieces; i++) {
		struct piece piece = whole->pieces[i];
		uint64_t start = MAX(member->offset, piece.at);
		uint64_t end = MIN(member->offset + member->type->size,
				   piece.at + piece.fetch.size);

		if (start >= end)
			continue;
		piece.fetch.offset += start - piece.at;
		piece.fetch.size = end - start;
		piece.at = start - member->offset;
		place.pieces[place.nr_pieces++] = piece;
		place.kind = PLACE_PIECES;
	}
	return place;
}

bool path_from_parameter(struct value *value, const struct parameter *parameter,
			 const char *const *names, struct fetch_list *list)
{
	struct parameter part = *parameter;
	struct member member;

	for (; *names; names++) {
		if (is_indirect(part.type))
			return path_from_object(value, part.type->target,
						value_pointer(&part, list), names, list);
		if (part.place.kind == PLACE_INDIRECT)
			return path_from_object(value, part.type,
						fetch_list_add(list, part.place.pieces[0].fetch),
						names, list);
		if (!type_find_member(part.type, *names, &member))
			return false;
		part.type = member.type;
		part.place = place_of_member(&part.place, &member);
	}
	value_of_parameter(value, &part, list);
	return true;
}
