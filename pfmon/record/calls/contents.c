// SPDX-License-Identifier: MIT
#include <float.h>
#include <inttypes.h>
#include <stdio.h>

#include "record/calls/contents.h"

#define MAX_ELEMENTS 16
#define MAX_TEXT     1024 /* after which no more members are written */

void contents_put(struct contents *contents, size_t offset, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size && offset + i < CONTENTS_MAX_SIZE; i++) {
		contents->bytes[offset + i] = ((const uint8_t *)bytes)[i];
		contents->known |= UINT64_C(1) << (offset + i);
	}
}

static bool get(const struct contents *contents, uint64_t offset, void *bytes, uint64_t size)
{
	if (offset >= CONTENTS_MAX_SIZE || !size || size > CONTENTS_MAX_SIZE - offset ||
	    ~contents->known >> offset & UINT64_MAX >> (64 - size))
		return false;
	memcpy(bytes, contents->bytes + offset, size);
	return true;
}

/* Sign-extended */
static bool get_wide(const struct contents *contents, const struct member *member,
		     unsigned __int128 *wide)
{
	uint64_t nr_bits = member->bit_size ?: 8 * member->type->size;
	unsigned __int128 bits = 0;

	if (!nr_bits || nr_bits > 128 - member->bit_offset ||
	    !get(contents, member->offset, &bits, (member->bit_offset + nr_bits + 7) / 8))
		return false;
	bits = bits >> member->bit_offset << (128 - nr_bits);
	if (member->type->is_signed)
		*wide = (__int128)bits >> (128 - nr_bits);
	else
		*wide = bits >> (128 - nr_bits);
	return true;
}

bool contents_integer(const struct contents *contents, const struct member *member,
		      uint64_t *integer)
{
	unsigned __int128 wide;

	if (!get_wide(contents, member, &wide))
		return false;
	*integer = wide;
	return wide == (member->type->is_signed ? (unsigned __int128)(int64_t)*integer : *integer);
}

bool contents_real(const struct contents *contents, const struct member *member, long double *real)
{
	const struct type *type = member->type;
	union {
		float single;
		double twice;
		long double extended;
#ifdef __x86_64__
		__float128 quadruple;
#else
		long double quadruple;
#endif
	} number;

	if (type->size > sizeof(number) || !get(contents, member->offset, &number, type->size))
		return false;
	if (type->size == sizeof(float))
		*real = number.single;
	else if (type->size == sizeof(double))
		*real = number.twice;
	else if (type->size == sizeof(number))
		*real = type_is_long_double(type) ? number.extended : (long double)number.quadruple;
	else
		return false;
	return true;
}

static void escape(unsigned char byte, unsigned char quote, GString *text)
{
	static const char plain[] = "\n\r\t\\", letters[] = "nrt\\";
	const char *found = byte ? strchr(plain, byte) : NULL;

	if (found || byte == quote)
		g_string_append_printf(text, "\\%c", found ? letters[found - plain] : quote);
	else if (g_ascii_isprint(byte))
		g_string_append_c(text, (char)byte);
	else
		g_string_append_printf(text, "\\%03o", byte);
}

void contents_quote(const char *bytes, size_t size, bool is_cut, GString *text)
{
	const char *end = bytes + size;

	g_string_append_c(text, '"');
	while (bytes < end) {
		gunichar character = g_utf8_get_char_validated(bytes, end - bytes);

		if (character >= 0x80 && g_unichar_validate(character) &&
		    g_unichar_isprint(character)) {
			g_string_append_unichar(text, character);
			bytes = g_utf8_next_char(bytes);
		} else {
			escape(*bytes++, '"', text);
		}
	}
	g_string_append(text, is_cut ? "\"..." : "\"");
}

static void format_decimal(unsigned __int128 number, bool is_signed, GString *text)
{
	char digits[40], *first = digits + sizeof(digits);

	if (is_signed && (__int128)number < 0) {
		g_string_append_c(text, '-');
		number = -number;
	}
	do {
		*--first = (char)('0' + number % 10);
		number /= 10;
	} while (number);
	g_string_append_len(text, first, digits + sizeof(digits) - first);
}

/* A char is a letter, but int8_t and uint8_t are numbers. */
static bool is_letter(const struct type *type)
{
	return type->kind == TYPE_CHAR && !strcmp(type->name, "char");
}

static bool format_integer(const struct contents *contents, const struct member *member,
			   GString *text)
{
	const struct type *type = member->type;
	unsigned __int128 number;
	const char *name = NULL;

	if (!get_wide(contents, member, &number))
		return false;
	if (type->kind == TYPE_ENUM)
		name = type_enumerator(type, number);
	else if (type->kind == TYPE_BOOL && number <= 1)
		name = number ? "true" : "false";
	if (name) {
		g_string_append(text, name);
	} else if (is_letter(type)) {
		g_string_append_c(text, '\'');
		escape(number, '\'', text);
		g_string_append_c(text, '\'');
	} else {
		format_decimal(number, type->is_signed, text);
	}
	return true;
}

static bool reads_back(const char *digits, long double real, uint64_t size)
{
	if (size == sizeof(float))
		return strtof(digits, NULL) == real;
	return size == sizeof(double) ? strtod(digits, NULL) == real :
					strtold(digits, NULL) == real;
}

/* With as few digits as tell it from its neighbours. */
static bool format_real(const struct contents *contents, const struct member *member, GString *text)
{
	uint64_t size = member->type->size;
	int precision = size == sizeof(float) ? FLT_DIG : DBL_DIG;
	long double real;
	char digits[64];

	if (!contents_real(contents, member, &real))
		return false;
	do
		snprintf(digits, sizeof(digits), "%.*Lg", precision, real);
	while (!reads_back(digits, real, size) && precision++ < DECIMAL_DIG);
	g_string_append(text, digits);
	return true;
}

static bool format_pointer(const struct contents *contents, const struct member *member,
			   GString *text)
{
	uint64_t address;

	if (!contents_integer(contents, member, &address))
		return false;
	if (address)
		g_string_append_printf(text, "<%s>", member->type->name);
	else
		g_string_append(text, "NULL");
	return true;
}

static bool format_letters(const struct contents *contents, const struct member *member,
			   GString *text)
{
	char letters[CONTENTS_MAX_SIZE];
	size_t length;

	for (length = 0; length < MIN(member->type->size, sizeof(letters)); length++) {
		if (!get(contents, member->offset + length, &letters[length], 1))
			break;
		if (!letters[length]) {
			contents_quote(letters, length, false, text);
			return true;
		}
	}
	if (length)
		contents_quote(letters, length, length < member->type->size, text);
	return length;
}

static bool format_at(const struct contents *contents, const struct member *member,
		      unsigned int depth, GString *text);

/* If it is not there, it and all that would follow become "...". */
static bool format_item(const struct contents *contents, const struct member *member,
			unsigned int depth, GString *text)
{
	size_t start;

	if (text->str[text->len - 1] != '{')
		g_string_append(text, ", ");
	start = text->len;
	if (member->name)
		g_string_append_printf(text, "%s=", member->name);
	if (start < MAX_TEXT && member->offset < CONTENTS_MAX_SIZE &&
	    format_at(contents, member, depth + 1, text))
		return true;
	g_string_truncate(text, start);
	g_string_append(text, "...");
	return false;
}

static void format_elements(const struct contents *contents, const struct member *array,
			    unsigned int depth, GString *text)
{
	struct member element = { .type = array->type->target };
	uint64_t nr = element.type->size ? array->type->size / element.type->size : 0;

	for (uint64_t i = 0; i < nr; i++) {
		element.offset = array->offset + i * element.type->size;
		if (i == MAX_ELEMENTS)
			element.offset = CONTENTS_MAX_SIZE;
		if (!format_item(contents, &element, depth, text))
			break;
	}
}

/* A base's members are written as if they were its own. */
static bool format_members(const struct contents *contents, const struct member *whole,
			   unsigned int depth, GString *text)
{
	size_t nr;
	const struct member *members = type_members(whole->type, &nr);

	for (size_t i = 0; i < nr && depth < TYPE_MAX_DEPTH; i++) {
		struct member member = members[i];

		member.offset += whole->offset;
		if (member.is_artificial || member.is_virtual)
			continue;
		if (member.is_base ? !format_members(contents, &member, depth + 1, text) :
				     !format_item(contents, &member, depth, text))
			return false;
	}
	return true;
}

/*
 * The members of a union may be stale, or be addresses, and those of the standard
 * library's classes are its own affair.
 */
static bool is_opaque(const struct type *type)
{
	static const char *const plain[] = { "std::pair<", "std::array<", "std::complex<" };

	if (type->kind == TYPE_UNION || !type->is_complete)
		return true;
	for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
		if (g_str_has_prefix(type->name, plain[i]))
			return false;
	return g_str_has_prefix(type->name, "std::") || g_str_has_prefix(type->name, "__gnu_cxx::");
}

static bool format_aggregate(const struct contents *contents, const struct member *member,
			     unsigned int depth, GString *text)
{
	const struct type *type = member->type;

	if (type->kind == TYPE_ARRAY && is_letter(type->target))
		return format_letters(contents, member, text);
	g_string_append_c(text, '{');
	if (type->target)
		format_elements(contents, member, depth, text);
	else if (is_opaque(type))
		g_string_append(text, "...");
	else
		format_members(contents, member, depth, text);
	g_string_append_c(text, '}');
	return true;
}

static bool format_at(const struct contents *contents, const struct member *member,
		      unsigned int depth, GString *text)
{
	switch (member->type->kind) {
	case TYPE_BOOL:
	case TYPE_CHAR:
	case TYPE_INTEGER:
	case TYPE_ENUM:
		return format_integer(contents, member, text);
	case TYPE_FLOAT:
		return format_real(contents, member, text);
	case TYPE_POINTER:
	case TYPE_REFERENCE:
		return format_pointer(contents, member, text);
	case TYPE_STRUCT:
	case TYPE_UNION:
	case TYPE_ARRAY:
	case TYPE_VECTOR:
	case TYPE_COMPLEX:
		return format_aggregate(contents, member, depth, text);
	default:
		g_string_append_printf(text, "<%s>", member->type->name);
		return true;
	}
}

void contents_format(const struct contents *contents, const struct member *member, GString *text)
{
	if (!format_at(contents, member, 0, text))
		g_string_append(text, "<unknown>");
}
