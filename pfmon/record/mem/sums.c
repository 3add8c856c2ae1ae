// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include <pmu/pages.h>

#include "record/mem/sums.h"

#define BATCH 256

/* The accesses that differ only in what a page tree keeps apart. */
struct group {
	struct access common; /* its thread and huge order, and the latest time */
	struct pmu_pages *tree;
};

struct sorter {
	GHashTable *index;
	GPtrArray *groups; /* in the order in which they were met */
	struct group *current;
	struct pmu_page_sum batch[BATCH]; /* of the current one */
	size_t nr_batched;
};

/* The tree fails only for want of memory, which ends this program wherever GLib meets it. */
static void check(int err)
{
	if (err)
		g_error("%s", pmu_record_error_message());
}

static guint hash_group(const void *access)
{
	return ((const struct access *)access)->tid;
}

static gboolean is_same_group(const void *a, const void *b)
{
	const struct access *one = a, *other = b;

	return one->tid == other->tid && one->pid == other->pid &&
	       one->huge_order == other->huge_order;
}

static void free_group(void *data)
{
	struct group *group = data;

	pmu_pages_close(group->tree);
	g_free(group);
}

static struct group *group_of(struct sorter *sorter, const struct access *access)
{
	struct group *group = g_hash_table_lookup(sorter->index, access);

	if (group)
		return group;
	group = g_new(struct group, 1);
	group->common = *access;
	check(pmu_pages_open(&group->tree));
	g_hash_table_insert(sorter->index, &group->common, group);
	g_ptr_array_add(sorter->groups, group);
	return group;
}

static void flush(struct sorter *sorter)
{
	if (sorter->nr_batched)
		check(pmu_pages_add(sorter->current->tree, sorter->batch, sorter->nr_batched));
	sorter->nr_batched = 0;
}

static void add(struct sorter *sorter, const struct access *access, uint64_t page)
{
	struct access *common;

	if (!sorter->current || sorter->nr_batched == BATCH ||
	    !is_same_group(&sorter->current->common, access)) {
		flush(sorter);
		sorter->current = group_of(sorter, access);
	}
	common = &sorter->current->common;
	common->time_ns = MAX(common->time_ns, access->time_ns);
	sorter->batch[sorter->nr_batched++] = (struct pmu_page_sum){
		page, access->area, access->node, access->home, access->reads, access->writes
	};
}

static void list_sums(GArray *list, const struct group *group, unsigned int page_shift)
{
	const struct pmu_pages_query everything = { .by = PMU_PAGES_EVERY_KEY };
	struct access access = group->common;
	struct pmu_page_sum *sums = NULL;
	size_t nr = 0;

	check(pmu_pages_query(group->tree, &everything, &sums, &nr));
	for (size_t i = 0; i < nr; i++) {
		access.address = sums[i].page << page_shift;
		access.area = sums[i].area;
		access.node = sums[i].node;
		access.home = sums[i].home;
		access.reads = sums[i].reads;
		access.writes = sums[i].writes;
		g_array_append_val(list, access);
	}
	free(sums);
}

void sums_merge(GArray *accesses, unsigned int page_shift)
{
	g_autoptr(GHashTable) index = g_hash_table_new(hash_group, is_same_group);
	g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(free_group);
	struct sorter sorter = { .index = index, .groups = groups };

	for (guint i = 0; i < accesses->len; i++) {
		const struct access *access = &g_array_index(accesses, struct access, i);

		add(&sorter, access, access->address >> page_shift);
	}
	flush(&sorter);
	g_array_set_size(accesses, 0);
	for (guint i = 0; i < groups->len; i++)
		list_sums(accesses, groups->pdata[i], page_shift);
}
