/* SPDX-License-Identifier: MIT */
/* Text that came from a user, and so may hold any bytes.  None of this depends on the locale. */
#ifndef PFMON_BASE_UTF8_H
#define PFMON_BASE_UTF8_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define UTF8_INVALID UINT32_MAX

struct utf8_char {
	uint32_t code; /* UTF8_INVALID for a byte that begins no character */
	size_t length; /* in bytes; at least 1 */
};

struct utf8_char utf8_decode(const char *text);

/* Whether a terminal might act on @code instead of showing it. */
bool utf8_is_control(uint32_t code);

/* Prints @text, with \xNN for control characters and stray bytes. */
void utf8_print_safely(FILE *out, const char *text);

/* The same, with "# " before each line.  NULL has none. */
void utf8_print_comments(FILE *out, const char *lines);

#endif /* PFMON_BASE_UTF8_H */
