/* SPDX-License-Identifier: MIT */
/* What one source has seen, summed by region, by page and by pair of nodes. */
#ifndef PFMON_VIEW_MEM_HISTOGRAM_H
#define PFMON_VIEW_MEM_HISTOGRAM_H

#include "model/part.h"
#include "view/mem/units.h"

#define NO_NODE (-1)

struct access_sum {
	uint64_t reads, writes;
	uint64_t located; /* of those, the ones of which both nodes are known */
	uint64_t remote;
};

/* From one node to the memory of another, or to its own. */
struct node_flow {
	int node, home;
	struct access_sum sum;
};

/* The areas that a programmer knows as one, in whichever process. */
struct mem_region {
	struct region_key {
		const char *name;
		const struct module *module; /* these two may be NULL */
		const struct location *site;
		uint64_t kind;
		uint64_t start; /* tells anonymous ones apart */
	} key;
	guint order;
	uint64_t bytes; /* of its longest area */
	struct access_sum sum;
	GArray *flows;
	uint64_t nr_pages, nr_huge, nr_moved;
	uint64_t lead; /* the sum of its pages' */
};

/* One region's share of a page. */
struct page {
	struct page_key {
		const struct part *part;
		int64_t pid;
		uint64_t number;
		const struct mem_region *region;
	} key;
	struct access_sum sum;
	uint64_t lead; /* at least so many came from @user */
	int16_t user;  /* the node that made most of them, if any did */
	int16_t home;  /* the latest */
	int16_t first_node;
	bool is_huge;
	bool has_moved;
	pid_t first_tid;
};

struct histogram {
	const struct unit *unit;
	GPtrArray *probes; /* none if the source was not used */
	GHashTable *regions;
	GHashTable *pages;
	GPtrArray *by_area; /* regions, by the index of an area */
	struct access_sum sum;
	GArray *flows;
};

static inline uint64_t sum_total(const struct access_sum *sum)
{
	return sum->reads + sum->writes;
}

void sum_add(struct access_sum *sum, const struct access_sum *more);

static inline uint64_t page_address(const struct page *page)
{
	return page->key.number * page->key.part->page_size;
}

/* By process. */
int page_compare_spaces(const struct page *one, const struct page *other);

void histogram_init(struct histogram *histogram, const struct unit *unit);
void histogram_release(struct histogram *histogram);

/* Makes it if it is new. */
struct mem_region *histogram_region(struct histogram *histogram, const struct area *area);

/* @fields are a PMU_RECORD_ACCESS's. */
void histogram_add(struct histogram *histogram, const struct thread *thread,
		   const uint64_t *fields);

/* Arrays of pointers into @histogram.  The busiest region is first. */
GPtrArray *histogram_regions(const struct histogram *histogram);
GPtrArray *histogram_pages(const struct histogram *histogram, GCompareFunc compare);

/* Whether anything was on, or came from, a second node. */
bool histogram_spans_nodes(const struct histogram *histogram);

#endif /* PFMON_VIEW_MEM_HISTOGRAM_H */
