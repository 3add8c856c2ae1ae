// SPDX-License-Identifier: MIT
#include "base/compare.h"
#include "base/hash.h"
#include "view/heap_site.h"
#include "view/mem/histogram.h"

/* The kernel's own limit. */
#define MAX_NODES 1024

static guint hash_region(const void *key)
{
	return hash_words(key, sizeof(struct region_key));
}

static gboolean same_region(const void *one, const void *other)
{
	return !memcmp(one, other, sizeof(struct region_key));
}

static guint hash_page(const void *key)
{
	return hash_words(key, sizeof(struct page_key));
}

static gboolean same_page(const void *one, const void *other)
{
	return !memcmp(one, other, sizeof(struct page_key));
}

static void free_region(void *data)
{
	struct mem_region *region = data;

	g_array_unref(region->flows);
	g_free(region);
}

void histogram_init(struct histogram *histogram, const struct unit *unit)
{
	*histogram = (struct histogram){
		.unit = unit,
		.probes = g_ptr_array_new(),
		.regions = g_hash_table_new_full(hash_region, same_region, free_region, NULL),
		.pages = g_hash_table_new_full(hash_page, same_page, g_free, NULL),
		.by_area = g_ptr_array_new(),
		.flows = g_array_new(false, false, sizeof(struct node_flow)),
	};
}

void histogram_release(struct histogram *histogram)
{
	g_ptr_array_unref(histogram->probes);
	g_hash_table_unref(histogram->regions);
	g_hash_table_unref(histogram->pages);
	g_ptr_array_unref(histogram->by_area);
	g_array_unref(histogram->flows);
}

static struct mem_region *find_region(struct histogram *histogram, const struct area *area)
{
	struct region_key key = { area->name, area->module,
				  area->site ? heap_site(area->site) : NULL, area->kind,
				  area->kind == PMU_AREA_ANONYMOUS ? area->start : 0 };
	struct mem_region *region = g_hash_table_lookup(histogram->regions, &key);

	if (!region) {
		region = g_new(struct mem_region, 1);
		*region = (struct mem_region){ key, g_hash_table_size(histogram->regions),
					       .flows = g_array_new(false, false,
								    sizeof(struct node_flow)) };
		g_hash_table_add(histogram->regions, region);
	}
	region->bytes = MAX(region->bytes, area->length);
	return region;
}

struct mem_region *histogram_region(struct histogram *histogram, const struct area *area)
{
	GPtrArray *by_area = histogram->by_area;

	if (area->index >= by_area->len)
		g_ptr_array_set_size(by_area, (gint)area->index + 1);
	if (!by_area->pdata[area->index])
		by_area->pdata[area->index] = find_region(histogram, area);
	return by_area->pdata[area->index];
}

void sum_add(struct access_sum *sum, const struct access_sum *more)
{
	sum->reads += more->reads;
	sum->writes += more->writes;
	sum->located += more->located;
	sum->remote += more->remote;
}

static void add_flow(GArray *flows, const struct node_flow *more)
{
	for (guint i = 0; i < flows->len; i++) {
		struct node_flow *flow = &g_array_index(flows, struct node_flow, i);

		if (flow->node == more->node && flow->home == more->home) {
			sum_add(&flow->sum, &more->sum);
			return;
		}
	}
	g_array_append_vals(flows, more, 1);
}

static int node_of_field(uint64_t field)
{
	return field <= MAX_NODES ? (int)field - 1 : NO_NODE;
}

static struct node_flow flow_of(const uint64_t *fields)
{
	struct node_flow flow = { node_of_field(fields[PMU_ACCESS_NODE]),
				  node_of_field(fields[PMU_ACCESS_HOME]),
				  { fields[PMU_ACCESS_READS],
				    .writes = fields[PMU_ACCESS_WRITES] } };

	if (flow.node != NO_NODE && flow.home != NO_NODE)
		flow.sum.located = sum_total(&flow.sum);
	if (flow.node != flow.home)
		flow.sum.remote = flow.sum.located;
	return flow;
}

static struct page *find_page(struct histogram *histogram, struct mem_region *region,
			      const struct thread *thread, uint64_t number)
{
	struct page_key key = { thread->part, thread->pid, number, region };
	struct page *page = g_hash_table_lookup(histogram->pages, &key);

	if (page)
		return page;
	page = g_new(struct page, 1);
	*page = (struct page){ key, .user = NO_NODE, .home = NO_NODE, .first_node = NO_NODE };
	g_hash_table_add(histogram->pages, page);
	region->nr_pages++;
	return page;
}

/* Boyer and Moore's vote, which needs no count for each node. */
static void vote(struct page *page, const struct node_flow *flow)
{
	uint64_t votes = sum_total(&flow->sum);

	if (flow->node == NO_NODE)
		return;
	if (flow->node == page->user) {
		page->lead += votes;
	} else if (votes <= page->lead) {
		page->lead -= votes;
	} else {
		page->lead = votes - page->lead;
		page->user = (int16_t)flow->node;
	}
}

static void add_to_page(struct mem_region *region, struct page *page, const struct node_flow *flow)
{
	region->lead -= page->lead;
	vote(page, flow);
	region->lead += page->lead;
	sum_add(&page->sum, &flow->sum);
	if (flow->home == NO_NODE)
		return;
	if (page->home != NO_NODE && page->home != flow->home && !page->has_moved) {
		page->has_moved = true;
		region->nr_moved++;
	}
	page->home = (int16_t)flow->home;
}

void histogram_add(struct histogram *histogram, const struct thread *thread, const uint64_t *fields)
{
	struct node_flow flow = flow_of(fields);
	struct mem_region *region;
	struct page *page;

	if (!sum_total(&flow.sum))
		return;
	region = histogram_region(histogram, part_area(thread->part, fields[PMU_ACCESS_AREA]));
	page = find_page(histogram, region, thread, fields[PMU_ACCESS_PAGE]);
	if (!sum_total(&page->sum)) {
		page->first_node = (int16_t)flow.node;
		page->first_tid = thread->tid;
	}
	if (fields[PMU_ACCESS_HUGE_ORDER] && !page->is_huge) {
		page->is_huge = true;
		region->nr_huge++;
	}
	add_to_page(region, page, &flow);
	sum_add(&region->sum, &flow.sum);
	add_flow(region->flows, &flow);
	sum_add(&histogram->sum, &flow.sum);
	add_flow(histogram->flows, &flow);
}

static GPtrArray *sorted_members(GHashTable *set, GCompareFunc compare)
{
	GPtrArray *members = g_ptr_array_sized_new(g_hash_table_size(set));
	GHashTableIter iter;
	void *member;

	for (g_hash_table_iter_init(&iter, set); g_hash_table_iter_next(&iter, &member, NULL);)
		g_ptr_array_add(members, member);
	g_ptr_array_sort(members, compare);
	return members;
}

static int busiest_first(const void *one, const void *other)
{
	const struct mem_region *a = *(void *const *)one, *b = *(void *const *)other;
	int order = COMPARE(sum_total(&b->sum), sum_total(&a->sum));

	order = order ?: COMPARE(b->bytes, a->bytes);
	return order ?: COMPARE(a->order, b->order);
}

GPtrArray *histogram_regions(const struct histogram *histogram)
{
	return sorted_members(histogram->regions, busiest_first);
}

GPtrArray *histogram_pages(const struct histogram *histogram, GCompareFunc compare)
{
	return sorted_members(histogram->pages, compare);
}

int page_compare_spaces(const struct page *one, const struct page *other)
{
	return COMPARE(one->key.part->index, other->key.part->index) ?:
		       COMPARE(one->key.pid, other->key.pid);
}

bool histogram_spans_nodes(const struct histogram *histogram)
{
	int seen = NO_NODE;

	for (guint i = 0; i < histogram->flows->len; i++) {
		const struct node_flow *flow = &g_array_index(histogram->flows, struct node_flow,
							      i);
		int node = MAX(flow->node, flow->home);

		if (flow->sum.remote || (node != NO_NODE && seen != NO_NODE && node != seen))
			return true;
		seen = MAX(seen, node);
	}
	return false;
}
