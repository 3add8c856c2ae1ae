// SPDX-License-Identifier: MIT
#include <string.h>

#include "base/utf8.h"

/* The length of the sequence that @lead begins, or 0 if it begins none. */
static size_t sequence_length(unsigned char lead)
{
	if (lead < 0x80)
		return 1;
	if (lead < 0xc0)
		return 0;
	if (lead < 0xe0)
		return 2;
	if (lead < 0xf0)
		return 3;
	return lead < 0xf8 ? 4 : 0;
}

/* Overlong forms, surrogates and whatever lies past Unicode's end are not UTF-8. */
static bool is_valid(struct utf8_char c)
{
	static const uint32_t lowest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };

	return c.code >= lowest[c.length] && c.code <= 0x10ffff &&
	       (c.code < 0xd800 || c.code > 0xdfff);
}

struct utf8_char utf8_decode(const char *text)
{
	static const struct utf8_char invalid = { UTF8_INVALID, 1 };
	const unsigned char *bytes = (const unsigned char *)text;
	struct utf8_char c = { bytes[0], sequence_length(bytes[0]) };

	if (c.length <= 1)
		return c.length ? c : invalid;

	c.code &= 0x7fU >> c.length;
	for (size_t i = 1; i < c.length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return invalid;
		c.code = c.code << 6 | (bytes[i] & 0x3f);
	}
	return is_valid(c) ? c : invalid;
}

bool utf8_is_control(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0);
}

void utf8_print_safely(FILE *out, const char *text)
{
	while (*text) {
		struct utf8_char c = utf8_decode(text);

		if (c.code == UTF8_INVALID || utf8_is_control(c.code)) {
			fprintf(out, "\\x%02x", (unsigned char)*text++);
		} else {
			fwrite(text, 1, c.length, out);
			text += c.length;
		}
	}
}

void utf8_print_comments(FILE *out, const char *lines)
{
	for (char *rest = lines ? strdupa(lines) : NULL; rest;) {
		fputs("# ", out);
		utf8_print_safely(out, strsep(&rest, "\n"));
		fputc('\n', out);
	}
}
