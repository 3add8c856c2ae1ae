// SPDX-License-Identifier: MIT
#include "record/mem/sums.h"

#define COMPARE(a, b, member) (((a)->member > (b)->member) - ((a)->member < (b)->member))

static int compare_threads(const struct access *a, const struct access *b)
{
	return COMPARE(a, b, pid) ?: COMPARE(a, b, tid);
}

static int compare_places(const struct access *a, const struct access *b)
{
	return COMPARE(a, b, area) ?: COMPARE(a, b, address) ?: COMPARE(a, b, huge_order);
}

static int compare_nodes(const struct access *a, const struct access *b)
{
	return COMPARE(a, b, node) ?: COMPARE(a, b, home);
}

static int compare(const void *a, const void *b)
{
	return compare_threads(a, b) ?: compare_places(a, b) ?: compare_nodes(a, b);
}

static void share_times(struct access *sums, size_t nr)
{
	for (size_t first = 0, end; first < nr; first = end) {
		uint64_t latest = 0;

		for (end = first; end < nr && !compare_threads(&sums[first], &sums[end]); end++)
			latest = MAX(latest, sums[end].time_ns);
		for (size_t i = first; i < end; i++)
			sums[i].time_ns = latest;
	}
}

void sums_merge(GArray *accesses, uint64_t page_size)
{
	struct access *all = (struct access *)accesses->data;
	guint nr = 0;

	for (guint i = 0; i < accesses->len; i++)
		all[i].address &= ~(page_size - 1);
	g_array_sort(accesses, compare);
	for (guint i = 0; i < accesses->len; i++) {
		if (!nr || compare(&all[nr - 1], &all[i])) {
			all[nr++] = all[i];
			continue;
		}
		all[nr - 1].reads += all[i].reads;
		all[nr - 1].writes += all[i].writes;
		all[nr - 1].time_ns = MAX(all[nr - 1].time_ns, all[i].time_ns);
	}
	share_times(all, nr);
	g_array_set_size(accesses, nr);
}
