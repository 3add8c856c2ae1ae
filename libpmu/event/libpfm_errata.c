// SPDX-License-Identifier: MIT
/* Names to which libpfm4 4.13 gives another event's number.  Intel's lists have the right ones. */
#include <string.h>

#include "base/array.h"
#include "event/libpfm_library.h"

#define EVENT_BITS UINT64_C(0xffff)

/* clang-format off */
static const struct erratum {
	const char *tables;
	const char *event;
	uint16_t wrong, right;
	uint8_t config1;       /* what the front-end register must select */
	const char *unit_mask; /* where that number can also be asked for rightly */
} errata[] = {
	{ "icl icx spr", "TOPDOWN", 0x0200, 0x02a4, 0, NULL },
	{ "icl icx spr", "TOPDOWN", 0x0400, 0x04a4, 0, "BAD_SPEC_SLOTS" },
	{ "icl icx spr", "TOPDOWN", 0x0800, 0x08a4, 0, NULL },
	{ "icl icx spr", "TOPDOWN", 0x1000, 0x10a4, 0, NULL },
	{ "icl icx", "MEM_LOAD_MISC_RETIRED", 0x04c4, 0x04d4, 0, NULL },
	{ "spr", "INST_RETIRED", 0x01c0, 0x00c0, 0, NULL },
	{ "spr", "INT_MISC", 0x07ad, 0x40ad, 7, "UNKNOWN_BRANCH_CYCLES" },
	{ "spr", "MEM_TRANS_RETIRED", 0x03cd, 0x02cd, 0, NULL },
	{ "spr", "UOPS_RETIRED", 0x08c2, 0x04c2, 8, "MS" },
	{ "glm", "CPU_CLK_UNHALTED", 0x0000, 0x003c, 0, NULL },
	{ "glm", "CPU_CLK_UNHALTED", 0x0100, 0x013c, 0, NULL },
	{ "ivb ivb_ep", "MOVE_ELIMINATION", 0x0158, 0x0458, 0, "INT_NOT_ELIMINATED" },
	{ "ivb ivb_ep", "MOVE_ELIMINATION", 0x0458, 0x0158, 0, "INT_ELIMINATED" },
};
/* clang-format on */

void pmui_libpfm_correct(struct perf_event_attr *attr, const char *table, const char *event,
			 const char *typed)
{
	for (const struct erratum *e = errata; e < errata + ARRAY_SIZE(errata); e++) {
		if ((attr->config & EVENT_BITS) == e->wrong && strstr(e->tables, table) &&
		    !strcmp(e->event, event) &&
		    (!e->unit_mask || strcasestr(typed, e->unit_mask))) {
			attr->config = (attr->config & ~EVENT_BITS) | e->right;
			attr->config1 |= e->config1;
			return;
		}
	}
}
