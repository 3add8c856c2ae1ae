// SPDX-License-Identifier: MIT
#include <pthread.h>
#include <stdlib.h>
#include <sys/param.h>

#include "record/error.h"
#include "record/leaf.h"
#include "record/query.h"

/* So many sums wait for memory together. */
#define BATCH 64

#define CACHE_LINE 64

struct pmu_pages {
	pthread_mutex_t lock; /* covers the whole tree */
	struct pmui_radix_entry *root;
	struct pmui_pool pool;
};

int pmu_pages_open(struct pmu_pages **pages)
{
	if (!pages)
		return pmui_record_fail_null();
	*pages = calloc(1, sizeof(**pages));
	if (!*pages)
		return pmui_record_fail_memory();
	pthread_mutex_init(&(*pages)->lock, NULL);
	return 0;
}

void pmu_pages_close(struct pmu_pages *pages)
{
	if (!pages)
		return;
	pmui_radix_free(pages->root);
	pmui_pool_release(&pages->pool);
	pthread_mutex_destroy(&pages->lock);
	free(pages);
}

static uint64_t index_of(const struct pmu_page_sum *sum)
{
	return sum->page / PMUI_LEAF_PAGES;
}

/* NULL unless @entry, which is no branch, is the leaf of @sum and has a plane for it. */
static inline struct pmui_counts *find_counts(const struct pmui_radix_entry *entry,
					      const struct pmu_page_sum *sum)
{
	const struct pmui_leaf *leaf = pmui_leaf_of(entry);
	uint32_t position;

	if (!entry || entry->index != index_of(sum))
		return NULL;
	position = pmui_leaf_position(leaf, pmui_label_of(sum));
	if (position == leaf->nr_planes || leaf->planes[position].label != pmui_label_of(sum))
		return NULL;
	return &leaf->planes[position].pages[sum->page % PMUI_LEAF_PAGES];
}

/* May move the leaf.  NULL if there is no memory. */
static struct pmui_counts *make_counts(struct pmu_pages *pages, const struct pmu_page_sum *sum)
{
	struct pmui_radix_entry **slot = pmui_radix_slot(&pages->root, index_of(sum));
	uint64_t label = pmui_label_of(sum);
	struct pmui_counts *counts;
	struct pmui_leaf *leaf;

	if (!slot)
		return NULL;
	counts = find_counts(*slot, sum);
	if (counts)
		return counts;
	leaf = pmui_leaf_of(*slot);
	leaf = leaf ? pmui_leaf_insert(&pages->pool, leaf, label) :
		      pmui_leaf_new(&pages->pool, index_of(sum), label);
	if (!leaf)
		return NULL;
	*slot = &leaf->entry;
	return find_counts(*slot, sum);
}

/* A leaf's first planes reach into a second cache line. */
static void prefetch(const struct pmui_radix_entry *entry)
{
	if (!entry)
		return;
	__builtin_prefetch(entry);
	__builtin_prefetch((const char *)entry + CACHE_LINE);
}

/* Goes down for all of @sums a level at a time, so that their cache misses overlap. */
static void descend(struct pmu_pages *pages, const struct pmu_page_sum *sums, size_t nr,
		    struct pmui_radix_entry **entries)
{
	bool has_moved;

	for (size_t i = 0; i < nr; i++)
		entries[i] = pages->root;
	do {
		has_moved = false;
		for (size_t i = 0; i < nr; i++) {
			if (!pmui_radix_is_branch(entries[i]))
				continue;
			entries[i] = *pmui_radix_child(entries[i], index_of(&sums[i]));
			prefetch(entries[i]);
			has_moved = true;
		}
	} while (has_moved);
}

static int add_batch(struct pmu_pages *pages, const struct pmu_page_sum *sums, size_t nr)
{
	struct pmui_radix_entry *entries[BATCH];
	struct pmui_counts *found[BATCH];

	descend(pages, sums, nr, entries);
	for (size_t i = 0; i < nr; i++) {
		found[i] = find_counts(entries[i], &sums[i]);
		__builtin_prefetch(found[i], 1);
	}
	for (size_t i = 0; i < nr; i++) {
		if (!found[i] && !sums[i].reads && !sums[i].writes)
			continue;
		if (!found[i])
			found[i] = make_counts(pages, &sums[i]);
		if (!found[i])
			return pmui_record_fail_memory();
		found[i]->reads = pmui_saturating_add(found[i]->reads, sums[i].reads);
		found[i]->writes = pmui_saturating_add(found[i]->writes, sums[i].writes);
	}
	return 0;
}

int pmu_pages_add(struct pmu_pages *pages, const struct pmu_page_sum *sums, size_t nr_sums)
{
	int err = 0;

	if (!pages || (!sums && nr_sums))
		return pmui_record_fail_null();
	pthread_mutex_lock(&pages->lock);
	for (size_t done = 0; !err && done < nr_sums; done += BATCH)
		err = add_batch(pages, &sums[done], MIN(nr_sums - done, BATCH));
	pthread_mutex_unlock(&pages->lock);
	return err;
}

/* A record that is not from a reader may leave out its last fields. */
static uint64_t field_of(const struct pmu_record *record, enum pmu_access_field field)
{
	return field < record->nr_fields ? record->fields[field] : 0;
}

int pmu_pages_add_record(struct pmu_pages *pages, const struct pmu_record *record)
{
	struct pmu_page_sum sum;

	if (!record || (!record->fields && record->nr_fields))
		return pmui_record_fail_null();
	if (record->kind != PMU_RECORD_ACCESS)
		return pmui_record_fail(-EINVAL, "a record of kind %u holds no accesses",
					record->kind);
	sum = (struct pmu_page_sum){
		.page = field_of(record, PMU_ACCESS_PAGE),
		.area = field_of(record, PMU_ACCESS_AREA),
		.node = field_of(record, PMU_ACCESS_NODE),
		.home = field_of(record, PMU_ACCESS_HOME),
		.reads = field_of(record, PMU_ACCESS_READS),
		.writes = field_of(record, PMU_ACCESS_WRITES),
	};
	if (sum.area != field_of(record, PMU_ACCESS_AREA) ||
	    sum.node != field_of(record, PMU_ACCESS_NODE) ||
	    sum.home != field_of(record, PMU_ACCESS_HOME))
		return pmui_record_fail(-ERANGE, "an access's area or node is out of range");
	return pmu_pages_add(pages, &sum, 1);
}

int pmu_pages_query(struct pmu_pages *pages, const struct pmu_pages_query *query,
		    struct pmu_page_sum **sums, size_t *nr_sums)
{
	int err;

	if (!pages || !query || !sums || !nr_sums)
		return pmui_record_fail_null();
	*sums = NULL;
	*nr_sums = 0;
	pthread_mutex_lock(&pages->lock);
	err = pmui_query_answer(pages->root, query, sums, nr_sums);
	pthread_mutex_unlock(&pages->lock);
	return err;
}
