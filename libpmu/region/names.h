/* SPDX-License-Identifier: MIT */
/* One thread's names, each of which goes through its ring only once. */
#ifndef PMUI_REGION_NAMES_H
#define PMUI_REGION_NAMES_H

#include <stdint.h>

struct pmui_name {
	const char *text;
	uint32_t id;
	uint32_t nr_open;      /* regions of this name */
	uint32_t nr_inherited; /* those that a parent had open when it forked */
	uint64_t generation;   /* of the process whose ring knows @id */
};

/* Starts as all zeroes. */
struct pmui_names {
	void *tree;
};

/* Finds @text, or adds a copy with all else zero.  NULL if there is no memory. */
struct pmui_name *pmui_names_get(struct pmui_names *names, const char *text);

void pmui_names_release(struct pmui_names *names);

#endif
