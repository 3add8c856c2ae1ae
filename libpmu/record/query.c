// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "record/error.h"
#include "record/leaf.h"
#include "record/query.h"

#define FIRST_CAPACITY 64

struct answer {
	bool is_by_page;
	uint64_t first_page;
	uint64_t last_page;
	uint64_t by_mask; /* these two are the bits of a label that the keys name */
	uint64_t only_mask;
	uint64_t only_label;
	struct pmu_page_sum *sums;
	size_t nr_sums;
	size_t nr_final; /* the rest may be out of order, and have the same keys */
	size_t capacity;
};

static uint64_t mask_of(uint32_t keys)
{
	return pmui_label(keys & PMU_PAGES_AREA ? UINT32_MAX : 0,
			  keys & PMU_PAGES_NODE ? UINT16_MAX : 0,
			  keys & PMU_PAGES_HOME ? UINT16_MAX : 0);
}

static int compare_labels(const void *a, const void *b)
{
	return (pmui_label_of(a) > pmui_label_of(b)) - (pmui_label_of(a) < pmui_label_of(b));
}

static void add_counts(struct pmu_page_sum *sum, uint64_t reads, uint64_t writes)
{
	sum->reads = pmui_saturating_add(sum->reads, reads);
	sum->writes = pmui_saturating_add(sum->writes, writes);
}

/* Sorts and merges the sums that are not final, which all have the same page. */
static void fold(struct answer *answer)
{
	size_t nr = answer->nr_sums - answer->nr_final, last = 0;
	struct pmu_page_sum *sums;

	if (nr < 2)
		return;
	sums = &answer->sums[answer->nr_final];
	qsort(sums, nr, sizeof(*sums), compare_labels);
	for (size_t i = 1; i < nr; i++) {
		if (compare_labels(&sums[last], &sums[i]))
			sums[++last] = sums[i];
		else
			add_counts(&sums[last], sums[i].reads, sums[i].writes);
	}
	answer->nr_sums = answer->nr_final + last + 1;
}

/* Folding first keeps the memory in proportion to the answer, and not to the tree. */
static int make_room(struct answer *answer)
{
	size_t capacity = 2 * answer->capacity ?: FIRST_CAPACITY;
	struct pmu_page_sum *sums;

	fold(answer);
	if (answer->nr_sums < answer->capacity / 2)
		return 0;
	sums = reallocarray(answer->sums, capacity, sizeof(*sums));
	if (!sums)
		return pmui_record_fail_memory();
	answer->sums = sums;
	answer->capacity = capacity;
	return 0;
}

static int append(struct answer *answer, const struct pmu_page_sum *sum)
{
	int err = answer->nr_sums == answer->capacity ? make_room(answer) : 0;

	if (!err)
		answer->sums[answer->nr_sums++] = *sum;
	return err;
}

/* Appends each wanted plane's sum over the pages of @leaf from @first to @last. */
static int sum_planes(struct answer *answer, const struct pmui_leaf *leaf, unsigned int first,
		      unsigned int last)
{
	uint64_t page = answer->is_by_page ? leaf->entry.index * PMUI_LEAF_PAGES + first : 0;
	int err = 0;

	for (uint32_t i = 0; !err && i < leaf->nr_planes; i++) {
		const struct pmui_plane *plane = &leaf->planes[i];
		struct pmu_page_sum sum = pmui_empty_sum(page, plane->label & answer->by_mask);

		if ((plane->label ^ answer->only_label) & answer->only_mask)
			continue;
		for (unsigned int at = first; at <= last; at++)
			add_counts(&sum, plane->pages[at].reads, plane->pages[at].writes);
		if (sum.reads || sum.writes)
			err = append(answer, &sum);
	}
	return err;
}

static int sum_leaf(const struct pmui_radix_entry *entry, void *context)
{
	struct answer *answer = context;
	uint64_t start = entry->index * PMUI_LEAF_PAGES;
	unsigned int first = answer->first_page > start ? answer->first_page - start : 0;
	unsigned int last = PMUI_LEAF_PAGES - 1;
	int err = 0;

	if (answer->last_page - start < last)
		last = answer->last_page - start;
	if (!answer->is_by_page)
		return sum_planes(answer, pmui_leaf_of(entry), first, last);
	for (unsigned int at = first; !err && at <= last; at++) {
		err = sum_planes(answer, pmui_leaf_of(entry), at, at);
		fold(answer);
		answer->nr_final = answer->nr_sums;
	}
	return err;
}

static int check(const struct pmu_pages_query *query)
{
	uint32_t unknown = (query->by | query->only) & ~PMU_PAGES_EVERY_KEY;

	if (unknown)
		return pmui_record_fail(-EINVAL, "the query has the unknown keys %#x", unknown);
	for (size_t i = 0; i < sizeof(query->reserved) / sizeof(*query->reserved); i++)
		if (query->reserved[i])
			return pmui_record_fail(-EINVAL, "the query's reserved fields are not 0");
	if (query->only & PMU_PAGES_PAGE && query->first_page > query->last_page)
		return pmui_record_fail(-EINVAL, "the query's last page is before its first");
	return 0;
}

int pmui_query_answer(const struct pmui_radix_entry *root, const struct pmu_pages_query *query,
		      struct pmu_page_sum **sums, size_t *nr_sums)
{
	bool has_range = query->only & PMU_PAGES_PAGE;
	struct answer answer = {
		.is_by_page = query->by & PMU_PAGES_PAGE,
		.first_page = has_range ? query->first_page : 0,
		.last_page = has_range ? query->last_page : UINT64_MAX,
		.by_mask = mask_of(query->by),
		.only_mask = mask_of(query->only),
		.only_label = pmui_label(query->area, query->node, query->home),
	};
	int err = check(query);

	if (!err)
		err = pmui_radix_walk(root, answer.first_page / PMUI_LEAF_PAGES,
				      answer.last_page / PMUI_LEAF_PAGES, sum_leaf, &answer);
	if (err) {
		free(answer.sums);
		return err;
	}
	fold(&answer);
	*sums = answer.sums;
	*nr_sums = answer.nr_sums;
	return 0;
}
