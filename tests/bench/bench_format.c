// SPDX-License-Identifier: MIT
/* What libpmu-record takes for a record, in CPU time. */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include <pmu/record.h>

#include "bench/report.h"

#define NR_RECORDS 4000000
#define NR_RUNS	   3
#define NR_TRACKS  4
#define BATCH	   1000

static void check(int err)
{
	if (err)
		errx(1, "%s", pmu_record_error_message());
}

static double ns_each_since(clock_t start)
{
	return (double)(clock() - start) / CLOCKS_PER_SEC * 1e9 / NR_RECORDS;
}

/* Ids and gaps are random, which is the worst for compression and for branch prediction. */
static double time_writing(int fd, enum pmu_record_kind kind, unsigned int nr_fields)
{
	uint64_t fields[] = { 0, 1, 3, 1000000 };
	struct pmu_record record = { kind, .fields = fields, .nr_fields = nr_fields };
	struct pmu_writer *writer;
	clock_t start = clock();
	unsigned int seed = 1;

	lseek(fd, 0, SEEK_SET);
	check(pmu_writer_open(&writer, fd));
	for (unsigned int i = 0; i < NR_RECORDS; i++) {
		int random = rand_r(&seed);

		record.track = 1 + i / BATCH % NR_TRACKS;
		record.time_ns += 20 + random % 200;
		fields[0] = 1 + random / 200 % 500;
		check(pmu_writer_add(writer, &record));
	}
	check(pmu_writer_finish(writer));
	pmu_writer_close(writer);
	return ns_each_since(start);
}

static double time_reading(int fd)
{
	const struct pmu_record *record;
	struct pmu_reader *reader;
	clock_t start = clock();
	size_t nr = 0;

	lseek(fd, 0, SEEK_SET);
	check(pmu_reader_open(&reader, fd));
	while (!pmu_reader_next(reader, &record) && record)
		nr++;
	pmu_reader_close(reader);
	if (nr != NR_RECORDS)
		errx(1, "read %zu records of %d", nr, NR_RECORDS);
	return ns_each_since(start);
}

static void measure(const char *write_work, const char *read_work, enum pmu_record_kind kind,
		    unsigned int nr_fields)
{
	double writing = INFINITY, reading = INFINITY;
	int fd = memfd_create("recording", 0);

	for (int run = 0; run < NR_RUNS; run++) {
		writing = fmin(writing, time_writing(fd, kind, nr_fields));
		reading = fmin(reading, time_reading(fd));
	}
	close(fd);
	report(write_work, writing, NAN, NAN, false);
	report(read_work, reading, NAN, 50, false);
}

int main(void)
{
	measure("Writing a region's begin, ns", "Reading it, ns", PMU_RECORD_BEGIN, 1);
	measure("Writing a sample, ns", "Reading it, ns", PMU_RECORD_SAMPLE, 4);
	return 0;
}
