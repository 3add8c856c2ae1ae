/* SPDX-License-Identifier: MIT */
/* Answers a query from the page tree's leaves. */
#ifndef PMUI_RECORD_QUERY_H
#define PMUI_RECORD_QUERY_H

#include <pmu/pages.h>

#include "record/radix.h"

/* As pmu_pages_query(), with the tree locked. */
int pmui_query_answer(const struct pmui_radix_entry *root, const struct pmu_pages_query *query,
		      struct pmu_page_sum **sums, size_t *nr_sums);

#endif
