// SPDX-License-Identifier: MIT
#include "base/compare.h"
#include "base/percent.h"
#include "view/mem/placement.h"

/* Advice is for a region that matters, is well enough known, and would gain much. */
#define LEAST_SHARE   0.01
#define LEAST_SAMPLES 100
#define LEAST_GAIN    0.25

#define SAMPLES_PER_PAGE 8

/* Above this share, a region is one node's. */
#define MOSTLY 0.8

struct touchers {
	const struct histogram *touches;
	pid_t *tids; /* by the order of a region of @touches */
};

static int by_region_and_thread(const void *one, const void *other)
{
	const struct page *a = *(void *const *)one, *b = *(void *const *)other;

	return COMPARE(a->key.region->order, b->key.region->order) ?:
		       COMPARE(a->first_tid, b->first_tid);
}

struct touchers *touchers_new(const struct histogram *touches)
{
	g_autoptr(GPtrArray) pages = histogram_pages(touches, by_region_and_thread);
	guint nr_regions = g_hash_table_size(touches->regions), run = 0;
	guint *longest = g_new0(guint, nr_regions);
	struct touchers *touchers = g_new(struct touchers, 1);

	*touchers = (struct touchers){ touches, g_new0(pid_t, nr_regions) };
	for (guint i = 0; i < pages->len; i++) {
		const struct page *page = pages->pdata[i];
		guint order = page->key.region->order;

		if (i && by_region_and_thread(&pages->pdata[i - 1], &pages->pdata[i]))
			run = 0;
		if (++run > longest[order]) {
			longest[order] = run;
			touchers->tids[order] = page->first_tid;
		}
	}
	g_free(longest);
	return touchers;
}

void touchers_free(struct touchers *touchers)
{
	g_free(touchers->tids);
	g_free(touchers);
}

const struct page *touchers_find(const struct touchers *touchers, const struct page *page)
{
	struct page_key key = page->key;

	key.region = g_hash_table_lookup(touchers->touches->regions, key.region);
	return g_hash_table_lookup(touchers->touches->pages, &key);
}

static struct majority majority_of(const GArray *flows, bool of_homes)
{
	struct majority best = { .node = NO_NODE };
	g_autoptr(GArray) counts = g_array_new(false, true, sizeof(uint64_t));

	for (guint i = 0; i < flows->len; i++) {
		const struct node_flow *flow = &g_array_index(flows, struct node_flow, i);
		int node = of_homes ? flow->home : flow->node;
		uint64_t *count;

		if (node == NO_NODE)
			continue;
		g_array_set_size(counts, MAX(counts->len, (guint)node + 1));
		count = &g_array_index(counts, uint64_t, node);
		*count += sum_total(&flow->sum);
		if (*count > best.count)
			best = (struct majority){ node, *count };
	}
	return best;
}

struct placement placement_of(const struct mem_region *region, const struct touchers *touchers)
{
	const struct mem_region *touched = g_hash_table_lookup(touchers->touches->regions, region);
	struct placement placement = { majority_of(region->flows, false),
				       majority_of(region->flows, true), .first.node = NO_NODE };

	if (touched) {
		placement.first = majority_of(touched->flows, false);
		placement.first_tid = touchers->tids[touched->order];
	}
	return placement;
}

/* Whether it is worth making @local of the region's accesses local. */
static bool gains(const struct mem_region *region, uint64_t local)
{
	const struct access_sum *sum = &region->sum;

	return fraction_of(local, sum_total(sum)) -
		       fraction_of(sum->located - sum->remote, sum->located) >=
	       LEAST_GAIN;
}

static void advise_move(GString *text, const struct mem_region *region,
			const struct placement *placement)
{
	int user = placement->user.node, first = placement->first.node;

	if (first != NO_NODE && first != user)
		g_string_append_printf(text, "it was initialised on node %d (first touch), but is",
				       first);
	else
		g_string_append(text, "it is");
	g_string_append_printf(text, " used from node %d (%.0f%%); ", user,
			       percent_of(placement->user.count, sum_total(&region->sum)));
	if (first != user && region->key.kind != PMU_AREA_FILE)
		g_string_append_printf(text, "initialise it on node %d, or move it there", user);
	else
		g_string_append_printf(text, "move it to node %d", user);
	g_string_append(text, " with mbind()");
}

static void advise_split(GString *text, const struct placement *placement)
{
	if (placement->first.node != NO_NODE)
		g_string_append_printf(text, "node %d initialised most of it (first touch), but ",
				       placement->first.node);
	g_string_append(text, "each node uses a part of its own; "
			      "initialise each part on the node that uses it");
}

char *placement_advise(const struct histogram *histogram, const struct mem_region *region,
		       const struct placement *placement)
{
	const struct access_sum *sum = &region->sum;
	bool has_one_user = fraction_of(placement->user.count, sum_total(sum)) >= MOSTLY;
	bool can_move = gains(region, placement->user.count);
	bool can_split = gains(region, region->lead);
	GString *text;

	if (histogram->unit->counts_pages || sum->located < LEAST_SAMPLES ||
	    fraction_of(sum_total(sum), sum_total(&histogram->sum)) < LEAST_SHARE)
		return NULL;
	/* A page that has been sampled once seems to have one user, whatever the truth. */
	if (histogram->unit->is_sampled && sum_total(sum) < SAMPLES_PER_PAGE * region->nr_pages)
		can_split = false;
	if (!can_move && !can_split)
		return NULL;
	text = g_string_new(NULL);
	g_string_printf(text, "%.0f%% of the accesses to %s are remote: ",
			percent_of(sum->remote, sum->located), region->key.name);
	if (can_move && (has_one_user || !can_split))
		advise_move(text, region, placement);
	else
		advise_split(text, placement);
	return g_string_free(text, false);
}
