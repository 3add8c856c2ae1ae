/* SPDX-License-Identifier: MIT */
/* The bytes of a value, as far as they are known, read by their type and written as text. */
#ifndef PFMON_RECORD_CALLS_CONTENTS_H
#define PFMON_RECORD_CALLS_CONTENTS_H

#include <glib.h>

#include "debuginfo/dwarf/type.h"

#define CONTENTS_MAX_SIZE 64

struct contents {
	uint8_t bytes[CONTENTS_MAX_SIZE];
	uint64_t known; /* a bit for each */
};

/* What lies beyond CONTENTS_MAX_SIZE is left out. */
void contents_put(struct contents *contents, size_t offset, const void *bytes, size_t size);

/* @member tells the type and the place.  These are false if it is not all there. */
bool contents_integer(const struct contents *contents, const struct member *member,
		      uint64_t *integer);
bool contents_real(const struct contents *contents, const struct member *member, long double *real);

/* A pointer is written as its type, so that the text is the same in every run. */
void contents_format(const struct contents *contents, const struct member *member, GString *text);

/* In quotes, with C's escapes for all but printable UTF-8. */
void contents_quote(const char *bytes, size_t size, bool is_cut, GString *text);

#endif /* PFMON_RECORD_CALLS_CONTENTS_H */
