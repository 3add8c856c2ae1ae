/* SPDX-License-Identifier: MIT */
/*
 * The page tree: reads and writes by page, area, accessing node and home node.
 * Link with -lpmu-record.
 *
 *	struct pmu_pages_query matrix = { .by = PMU_PAGES_NODE | PMU_PAGES_HOME };
 *
 *	pmu_pages_open(&pages);
 *	while (!pmu_reader_next(reader, &record) && record)
 *		if (record->kind == PMU_RECORD_ACCESS && record->fields[PMU_ACCESS_PROBE] == probe)
 *			pmu_pages_add_record(pages, record);
 *	pmu_pages_query(pages, &matrix, &sums, &nr_sums);
 *
 * Probes count in different units, so each needs a tree of its own.  Any
 * threads may add to a tree and query it at the same time.  Calls that can fail
 * return 0 or -errno, and pmu_record_error_message() then says why.
 */
#ifndef PMU_PAGES_H
#define PMU_PAGES_H

#include <pmu/record.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* The four keys are as in a PMU_RECORD_ACCESS, but the tree gives them no meaning. */
struct pmu_page_sum {
	uint64_t page;
	uint32_t area;
	uint16_t node;	/* 1 + its number, or 0 if unknown */
	uint16_t home;	/* likewise */
	uint64_t reads; /* these two stop at UINT64_MAX */
	uint64_t writes;
};

enum pmu_pages_key {
	PMU_PAGES_PAGE = 1 << 0,
	PMU_PAGES_AREA = 1 << 1,
	PMU_PAGES_NODE = 1 << 2,
	PMU_PAGES_HOME = 1 << 3,
	PMU_PAGES_EVERY_KEY = (1 << 4) - 1,
};

/* All 0 asks for the grand total. */
struct pmu_pages_query {
	uint32_t by;   /* the keys that keep sums apart.  The others are 0 in the answer */
	uint32_t only; /* the keys that must be as below */
	uint64_t first_page;
	uint64_t last_page; /* inclusive */
	uint32_t area;
	uint16_t node;
	uint16_t home;
	uint64_t reserved[4];
};

struct pmu_pages;

int pmu_pages_open(struct pmu_pages **pages);
void pmu_pages_close(struct pmu_pages *pages);

/*
 * Adds @sums, in any order.  It is fastest with a few hundred or more at a time.
 *
 * -ENOMEM  only some of them were added
 */
int pmu_pages_add(struct pmu_pages *pages, const struct pmu_page_sum *sums, size_t nr_sums);

/*
 * -EINVAL  it is not a PMU_RECORD_ACCESS
 * -ERANGE  its area or a node does not fit a struct pmu_page_sum
 */
int pmu_pages_add_record(struct pmu_pages *pages, const struct pmu_record *record);

/*
 * Gives the sums that are not 0, in order of page, area, node and home.  They
 * hold each pmu_pages_add() wholly or not at all.  The caller frees *@sums.
 *
 * -EINVAL  an unknown key, a last page before the first, or @reserved is not all 0
 */
int pmu_pages_query(struct pmu_pages *pages, const struct pmu_pages_query *query,
		    struct pmu_page_sum **sums, size_t *nr_sums);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif

#endif /* PMU_PAGES_H */
