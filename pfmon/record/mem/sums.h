/* SPDX-License-Identifier: MIT */
/* Adds up accesses that a recording would not tell apart. */
#ifndef PFMON_RECORD_MEM_SUMS_H
#define PFMON_RECORD_MEM_SUMS_H

#include "record/mem/probe.h"

/*
 * Leaves one for each thread, page, area and pair of nodes, by way of a page tree for each
 * thread.  All of a thread's get the time of its latest.
 */
void sums_merge(GArray *accesses, unsigned int page_shift);

#endif /* PFMON_RECORD_MEM_SUMS_H */
