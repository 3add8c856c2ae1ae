// SPDX-License-Identifier: MIT
/* What the page tree takes for a record in CPU time, and for a page in resident memory. */
#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <pmu/pages.h>

#include "bench/report.h"

#define MILLION	       1000000UL
#define BATCH	       1024
#define FIRST_PAGE     0x7f0000123UL
#define TERABYTE_PAGES (1UL << 28)

struct load {
	uint64_t nr_pages;
	uint64_t stride;
	uint64_t records_per_page;
	bool has_migrated; /* every page has had both homes */
};

struct cost {
	double ns_per_record;
	double bytes_per_page;
};

static void check(int err)
{
	if (err)
		errx(1, "%s", pmu_record_error_message());
}

static uint64_t next_random(void)
{
	static uint64_t state = 88172645463325252;

	state ^= state << 13;
	state ^= state >> 7;
	return state ^= state << 17;
}

/* Random pages from random nodes, which is the worst for caches and for branch prediction. */
static struct pmu_page_sum next_record(const struct load *load)
{
	uint64_t random = next_random();
	uint64_t page = (random >> 32) * load->nr_pages >> 32;

	return (struct pmu_page_sum){
		.page = FIRST_PAGE + page * load->stride,
		.area = 1,
		.node = 1 + (random & 1),
		.home = 1 + (load->has_migrated ? random >> 1 & 1 : 2 * page >= load->nr_pages),
		.reads = random >> 2 & 1,
		.writes = ~random >> 2 & 1,
	};
}

static double peak_bytes(void)
{
	struct rusage usage;

	getrusage(RUSAGE_SELF, &usage);
	return (double)usage.ru_maxrss * 1024;
}

/* The time includes growing the tree from nothing, and making up the records. */
static struct cost fill(const struct load *load)
{
	uint64_t nr_records = load->nr_pages * load->records_per_page, done;
	struct pmu_page_sum batch[BATCH], *total;
	double before = peak_bytes();
	clock_t start = clock();
	struct pmu_pages *pages;
	struct cost cost;
	size_t nr;

	check(pmu_pages_open(&pages));
	for (done = 0; done < nr_records; done += BATCH) {
		for (size_t i = 0; i < BATCH; i++)
			batch[i] = next_record(load);
		check(pmu_pages_add(pages, batch, BATCH));
	}
	cost.ns_per_record = (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / (double)done;
	cost.bytes_per_page = (peak_bytes() - before) / (double)load->nr_pages;
	check(pmu_pages_query(pages, &(struct pmu_pages_query){}, &total, &nr));
	if (nr != 1 || total->reads + total->writes != done)
		errx(1, "the tree has lost records");
	free(total);
	pmu_pages_close(pages);
	return cost;
}

/* In a process of its own, whose peak of memory is this load's. */
static struct cost measure(struct load load)
{
	struct cost *cost = mmap(NULL, sizeof(*cost), PROT_READ | PROT_WRITE,
				 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	int status;

	if (cost == MAP_FAILED)
		err(1, "mmap");
	if (!fork()) {
		*cost = fill(&load);
		_exit(0);
	}
	if (wait(&status) < 0 || status)
		errx(1, "the measurement failed");
	return *cost;
}

int main(void)
{
	struct cost plain = measure((struct load){ MILLION, 1, 20, false });
	struct cost moved = measure((struct load){ MILLION, 1, 20, true });
	struct cost large = measure((struct load){ 10 * MILLION, 1, 5, false });
	struct cost scattered = measure((struct load){ 1 << 16, TERABYTE_PAGES >> 16, 20, true });

	report("Page tree, a million pages: ns a record", plain.ns_per_record, NAN, 50, false);
	report("  bytes a page", plain.bytes_per_page, NAN, 80, false);
	report("Every page has migrated: ns a record", moved.ns_per_record, NAN, 50, false);
	report("  bytes a page", moved.bytes_per_page, NAN, 80, false);
	report("Ten million pages against one: bytes a page", large.bytes_per_page,
	       plain.bytes_per_page, 1.1, true);
	report("Scattered over a terabyte, migrated: bytes a page", scattered.bytes_per_page, NAN,
	       1024, false);
	return 0;
}
