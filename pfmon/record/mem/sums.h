/* SPDX-License-Identifier: MIT */
/* Adds up accesses that a recording would not tell apart. */
#ifndef PFMON_RECORD_MEM_SUMS_H
#define PFMON_RECORD_MEM_SUMS_H

#include "record/mem/probe.h"

/*
 * Leaves one for each thread, area, page and pair of nodes, in that order.  All of a
 * thread's get the time of its latest.
 */
void sums_merge(GArray *accesses, uint64_t page_size);

#endif /* PFMON_RECORD_MEM_SUMS_H */
