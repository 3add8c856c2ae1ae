// SPDX-License-Identifier: MIT
/* Names to which libpfm4 4.13 gives another event's number.  Intel's lists have the right ones. */
#include <string.h>

#include "base/array.h"
#include "event/source.h"

#define EVENT_BITS UINT64_C(0xffff)

/* clang-format off */
static const struct erratum {
	const char *tables;
	const char *event;
	uint16_t wrong, right;
	const char *unit_mask; /* where another one rightly has that number */
} errata[] = {
	{ "icl icx spr", "TOPDOWN", 0x0200, 0x02a4, NULL },
	{ "icl icx spr", "TOPDOWN", 0x0400, 0x04a4, "BAD_SPEC_SLOTS" },
	{ "icl icx spr", "TOPDOWN", 0x0800, 0x08a4, NULL },
	{ "icl icx spr", "TOPDOWN", 0x1000, 0x10a4, NULL },
	{ "icl icx", "MEM_LOAD_MISC_RETIRED", 0x04c4, 0x04d4, NULL },
	{ "spr", "INST_RETIRED", 0x01c0, 0x00c0, NULL },
	{ "spr", "MEM_TRANS_RETIRED", 0x03cd, 0x02cd, NULL },
	{ "glm", "CPU_CLK_UNHALTED", 0x0000, 0x003c, NULL },
	{ "glm", "CPU_CLK_UNHALTED", 0x0100, 0x013c, NULL },
};
/* clang-format on */

uint64_t pmui_libpfm_correct(const char *table, const char *event, const char *typed,
			     uint64_t config)
{
	for (const struct erratum *e = errata; e < errata + ARRAY_SIZE(errata); e++)
		if ((config & EVENT_BITS) == e->wrong && strstr(e->tables, table) &&
		    !strcmp(e->event, event) && (!e->unit_mask || strcasestr(typed, e->unit_mask)))
			return (config & ~EVENT_BITS) | e->right;
	return config;
}
