/* SPDX-License-Identifier: MIT */
/* Ranges of addresses that are apart, each with an origin, in a tree for g_tree_unref(). */
#ifndef PFMON_RECORD_AREAS_RANGES_H
#define PFMON_RECORD_AREAS_RANGES_H

#include <glib.h>
#include <stdint.h>

struct range {
	uint64_t start;
	uint64_t end;
	const struct origin *origin;
};

GTree *ranges_new(void);

/* It takes the place of whatever was there.  With no origin, nothing is left there. */
void ranges_set(GTree *ranges, struct range range);

/* Sets all that @from has. */
void ranges_copy(GTree *ranges, GTree *from);

/* NULL if nothing is there.  Valid until the next change. */
const struct range *ranges_find(GTree *ranges, uint64_t address);

#endif /* PFMON_RECORD_AREAS_RANGES_H */
