// SPDX-License-Identifier: MIT
/*
 * Follows a recording while it is being made.  Each time that it has caught up,
 * it prints the accesses so far by region and node.
 *
 *	cc pages.c -o pages $(pkg-config --cflags --libs libpmu-record)
 *	pfmon record --mem -o run.data -- ./program &
 *	sleep 1; ./pages run.data
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <pmu/pages.h>

#define PAUSE_US 200000

static struct pmu_pages *pages;
static uint64_t nr_probes, probe;

static void check(int error)
{
	if (error)
		errx(1, "%s", pmu_record_error_message());
}

/* The probes from PMU_PROBE_FIRST_TOUCH on count pages, and not accesses. */
static void take(const struct pmu_record *record)
{
	if (record->kind == PMU_RECORD_PROBE) {
		nr_probes++;
		if (!probe && record->fields[PMU_PROBE_KIND] < PMU_PROBE_FIRST_TOUCH)
			probe = nr_probes;
	} else if (record->kind == PMU_RECORD_ACCESS && record->fields[PMU_ACCESS_PROBE] == probe) {
		check(pmu_pages_add_record(pages, record));
	}
}

/* An unknown node comes out as -1.  The nth PMU_RECORD_AREA has the name of region n. */
static void print_sums(const char *title)
{
	struct pmu_pages_query query = { .by = PMU_PAGES_AREA | PMU_PAGES_NODE | PMU_PAGES_HOME };
	struct pmu_page_sum *sums;
	size_t nr;

	check(pmu_pages_query(pages, &query, &sums, &nr));
	printf("%s:%s\n", title, nr ? "" : " no accesses");
	for (size_t i = 0; i < nr; i++)
		printf("region %u, from node %d to node %d: %" PRIu64 " reads, %" PRIu64
		       " writes\n",
		       sums[i].area, sums[i].node - 1, sums[i].home - 1, sums[i].reads,
		       sums[i].writes);
	fflush(stdout);
	free(sums);
}

int main(int argc, char **argv)
{
	const struct pmu_record *record;
	struct pmu_reader *reader;
	int fd, error;

	if (argc != 2)
		errx(2, "usage: pages RECORDING");
	fd = open(argv[1], O_RDONLY);
	if (fd < 0)
		err(1, "%s", argv[1]);
	check(pmu_reader_open(&reader, fd));
	check(pmu_pages_open(&pages));

	for (;;) {
		while (!(error = pmu_reader_next(reader, &record)) && record)
			take(record);
		if (error != -ENODATA)
			break;
		print_sums("So far");
		usleep(PAUSE_US);
	}
	check(error);
	print_sums("In the end");
	pmu_pages_close(pages);
	pmu_reader_close(reader);
	return 0;
}
