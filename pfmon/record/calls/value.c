// SPDX-License-Identifier: MIT
#include <errno.h>

#include "record/calls/contents.h"
#include "record/calls/value.h"

/* The byte more tells a string that has been cut from one that just fits. */
#define STRING_FETCH_SIZE (VALUE_MAX_STRING + 1)

static bool is_of_chars(const struct type *type, enum type_kind kind)
{
	return type->kind == kind && type->target->kind == TYPE_CHAR &&
	       !strcmp(type->target->name, "char");
}

static bool is_class(const struct type *type)
{
	return type->kind == TYPE_STRUCT || type->kind == TYPE_UNION;
}

/* Like a pointer, it names an object, whose members may be anything as yet. */
static bool is_reference_to_object(const struct value *value)
{
	return value->is_reference &&
	       (is_class(value->type) ? !type_is_string(value->type) : !value->type->size);
}

static void init(struct value *value, const struct type *type)
{
	*value = (struct value){ .type = type, .contents = -ENOENT, .text = -ENOENT };
	for (size_t i = 0; i < PLACE_MAX_PIECES; i++)
		value->pieces[i] = -ENOENT;
}

static void add_text(struct value *value, int pointer, struct fetch_list *list)
{
	if (is_of_chars(value->type, TYPE_POINTER) || type_is_string(value->type))
		value->text = fetch_list_add_string(list, pointer, 0, STRING_FETCH_SIZE);
}

static void add_contents(struct value *value, int pointer, int64_t offset, struct fetch_list *list)
{
	const struct type *type = value->type;
	size_t size = MIN(type->size, CONTENTS_MAX_SIZE);

	value->place.kind = PLACE_INDIRECT;
	value->pieces[0] = pointer;
	if (is_reference_to_object(value))
		return;
	if (is_of_chars(type, TYPE_ARRAY)) {
		size = type->size ? MIN(type->size, STRING_FETCH_SIZE) : STRING_FETCH_SIZE;
		value->text = fetch_list_add_string(list, pointer, offset, size);
		return;
	}
	if (value->bit_size)
		size = (value->bit_offset + value->bit_size + 7) / 8;
	else if (type_is_string(type))
		size = sizeof(uint64_t);
	value->contents = fetch_list_add_memory(list, pointer, offset, size);
	add_text(value, value->contents, list);
}

static void add_referent(struct value *value, int pointer, struct fetch_list *list)
{
	value->type = value->type->target;
	value->is_reference = true;
	add_contents(value, pointer, 0, list);
}

static int add_piece(const struct piece *piece, struct fetch_list *list)
{
	struct fetch fetch = piece->fetch;

	fetch.size = MIN(fetch.size, CONTENTS_MAX_SIZE);
	return fetch_list_add(list, fetch);
}

int value_pointer(const struct parameter *parameter, struct fetch_list *list)
{
	const struct place *place = &parameter->place;

	if (place->kind != PLACE_PIECES || place->nr_pieces != 1)
		return -ENODATA;
	return add_piece(&place->pieces[0], list);
}

void value_of_parameter(struct value *value, const struct parameter *parameter,
			struct fetch_list *list)
{
	const struct place *place = &parameter->place;

	init(value, parameter->type);
	value->place = *place;
	for (size_t i = 0; i < place->nr_pieces; i++)
		value->pieces[i] = add_piece(&place->pieces[i], list);
	if (place->kind == PLACE_INDIRECT)
		add_contents(value, value->pieces[0], 0, list);
	else if (place->kind == PLACE_PIECES && value->type->kind == TYPE_REFERENCE)
		add_referent(value, value->pieces[0], list);
	else if (place->kind == PLACE_PIECES)
		add_text(value, value->pieces[0], list);
}

void value_of_member(struct value *value, int object, const struct member *member,
		     struct fetch_list *list)
{
	int64_t offset = (int64_t)member->offset;

	init(value, member->type);
	value->bit_offset = member->bit_offset;
	value->bit_size = member->bit_size;
	if (value->type->kind == TYPE_REFERENCE)
		add_referent(value, fetch_list_add_memory(list, object, offset, sizeof(uint64_t)),
			     list);
	else
		add_contents(value, object, offset, list);
}

static void put_fetched(struct contents *contents, size_t at, const struct fetched *fetched,
			int index)
{
	size_t size;
	const void *bytes = fetched_bytes(fetched, index, &size);

	contents_put(contents, at, bytes, size);
}

/* Returns how to read @contents. */
static struct member gather(const struct value *value, const struct fetched *fetched,
			    struct contents *contents)
{
	const struct place *place = &value->place;

	contents->known = 0;
	if (place->kind == PLACE_CONSTANT)
		contents_put(contents, 0, &place->constant, sizeof(place->constant));
	else if (place->kind == PLACE_INDIRECT)
		put_fetched(contents, 0, fetched, value->contents);
	for (size_t i = 0; place->kind == PLACE_PIECES && i < place->nr_pieces; i++)
		put_fetched(contents, place->pieces[i].at, fetched, value->pieces[i]);
	return (struct member){
		.type = value->type,
		.bit_offset = value->bit_offset,
		.bit_size = value->bit_size,
	};
}

static void read_number(const struct contents *contents, const struct member *whole,
			struct scalar *scalar)
{
	long double real;

	switch (whole->type->kind) {
	case TYPE_BOOL:
	case TYPE_CHAR:
	case TYPE_INTEGER:
	case TYPE_ENUM:
	case TYPE_POINTER:
		if (contents_integer(contents, whole, &scalar->integer))
			scalar->kind = whole->type->is_signed ? SCALAR_SIGNED : SCALAR_UNSIGNED;
		break;
	case TYPE_FLOAT:
		if (contents_real(contents, whole, &real)) {
			scalar->kind = SCALAR_REAL;
			scalar->real = (double)real;
		}
		break;
	default:
		break;
	}
}

void value_read(const struct value *value, const struct fetched *fetched, struct scalar *scalar)
{
	struct contents contents;
	struct member whole = gather(value, fetched, &contents);
	size_t size;
	const char *text = fetched_bytes(fetched, value->text, &size);

	scalar->kind = SCALAR_NONE;
	scalar->integer = 0;
	scalar->real = 0;
	read_number(&contents, &whole, scalar);
	size = MIN(size, VALUE_MAX_STRING);
	if (text) {
		scalar->kind = SCALAR_STRING;
		memcpy(scalar->text, text, size);
	}
	scalar->text[size] = '\0';
}

static bool has_failed(const struct fetched *fetched, int index)
{
	size_t size;

	return index >= 0 && !fetched_bytes(fetched, index, &size);
}

/* What to write in place of a value that is not there; otherwise NULL. */
static const char *excuse(const struct value *value, const struct fetched *fetched,
			  const struct contents *contents, uint64_t address)
{
	uint64_t word;

	if (value->place.kind == PLACE_OPTIMISED_OUT)
		return "<optimised out>";
	if (value->place.kind == PLACE_DOUBTFUL)
		return "<perhaps optimised out>";
	if (value->place.kind == PLACE_UNKNOWN ||
	    (value->place.nr_pieces && !fetched_word(fetched, value->pieces[0], &word)))
		return "<unknown>";
	if (value->type->kind == TYPE_POINTER && contents->known && !address)
		return NULL;
	if (has_failed(fetched, value->contents) || has_failed(fetched, value->text))
		return "<unreadable>";
	return NULL;
}

uint64_t value_format(const struct value *value, const struct fetched *fetched, GString *text)
{
	struct contents contents;
	struct member whole = gather(value, fetched, &contents);
	uint64_t address = 0;
	size_t size;
	const char *string = fetched_bytes(fetched, value->text, &size), *instead;

	if (value->type->kind == TYPE_POINTER)
		contents_integer(&contents, &whole, &address);
	else if (value->is_reference)
		fetched_word(fetched, value->pieces[0], &address);
	instead = excuse(value, fetched, &contents, address);
	if (instead) {
		g_string_append(text, instead);
		return address;
	}
	if (string)
		contents_quote(string, MIN(size, VALUE_MAX_STRING), size > VALUE_MAX_STRING, text);
	else if (is_reference_to_object(value))
		g_string_append_printf(text, "<%s &>", value->type->name);
	else
		contents_format(&contents, &whole, text);
	return address;
}
