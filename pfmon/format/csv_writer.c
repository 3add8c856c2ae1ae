// SPDX-License-Identifier: MIT
#include <string.h>

#include "base/utf8.h"
#include "format/csv_writer.h"

/* A spreadsheet runs a cell that begins with one of these, quoted or not. */
#define FORMULA_LEADS "=+-@\r\n"

static void put_character(FILE *out, const char *text, size_t length)
{
	char character[sizeof("\U0010ffff")] = "";

	memcpy(character, text, length);
	if (*text == '"')
		fputs("\"\"", out);
	else if (*text == '\r' || *text == '\n')
		fputc(*text, out);
	else
		utf8_print_safely(out, character);
}

void csv_put_text(FILE *out, const char *text)
{
	const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";

	fputs(quote, out);
	if (strspn(text + strspn(text, " "), FORMULA_LEADS))
		fputc('\'', out);
	for (size_t length; *text; text += length) {
		length = utf8_decode(text).length;
		put_character(out, text, length);
	}
	fputs(quote, out);
}
