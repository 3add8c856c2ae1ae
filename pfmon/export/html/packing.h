/* SPDX-License-Identifier: MIT */
/* Numbers as pfmon/web/varints.ts reads them, and the JSON that says where they lie. */
#ifndef PFMON_EXPORT_HTML_PACKING_H
#define PFMON_EXPORT_HTML_PACKING_H

#include <glib.h>

#include "format/json_writer.h"

struct packing {
	struct json *json;
	GString *columns;
};

static inline void pack_number(GString *bytes, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		g_string_append_c(bytes, (char)(number | 0x80));
	g_string_append_c(bytes, (char)number);
}

static inline bool ends_number(char byte)
{
	return !(byte & 0x80);
}

/* Advances @next past it. */
static inline uint64_t unpack_number(const char **next)
{
	uint64_t number = 0;

	for (int shift = 0;; shift += 7) {
		char byte = *(*next)++;

		number |= (uint64_t)(byte & 0x7f) << shift;
		if (ends_number(byte))
			return number;
	}
}

static inline void pack_signed(GString *bytes, int64_t number)
{
	pack_number(bytes, number < 0);
	pack_number(bytes, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

/* Opens an object for @length items whose columns come next.  The caller closes it. */
static inline void packing_open_extent(const struct packing *packing, const char *key, guint length)
{
	json_open(packing->json, key, '{');
	json_uint(packing->json, "length", length);
	json_uint(packing->json, "at", packing->columns->len);
}

static inline void packing_put_extent(const struct packing *packing, const char *key, guint length)
{
	packing_open_extent(packing, key, length);
	json_close(packing->json, '}');
}

#endif /* PFMON_EXPORT_HTML_PACKING_H */
