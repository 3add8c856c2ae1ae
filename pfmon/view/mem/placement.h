/* SPDX-License-Identifier: MIT */
/* Where a region lies, who uses it, who put it there, and what would be better. */
#ifndef PFMON_VIEW_MEM_PLACEMENT_H
#define PFMON_VIEW_MEM_PLACEMENT_H

#include "view/mem/histogram.h"

/* The node with the largest share, or NO_NODE. */
struct majority {
	int node;
	uint64_t count;
};

struct placement {
	struct majority user, home;
	struct majority first; /* by the pages that it touched first */
	pid_t first_tid;       /* likewise, or 0 */
};

/* Knows who touched what first.  @touches must outlive it. */
struct touchers *touchers_new(const struct histogram *touches);
void touchers_free(struct touchers *touchers);

/* @page's counterpart among the first touches, or NULL. */
const struct page *touchers_find(const struct touchers *touchers, const struct page *page);

struct placement placement_of(const struct mem_region *region, const struct touchers *touchers);

/* For g_free(); NULL unless one change would make much of @region's use local. */
char *placement_advise(const struct histogram *histogram, const struct mem_region *region,
		       const struct placement *placement);

#endif /* PFMON_VIEW_MEM_PLACEMENT_H */
