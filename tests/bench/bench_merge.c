// SPDX-License-Identifier: MIT
/*
 * pfmon report, which is on PATH, on generated jobs of 100 and 1,000 ranks.  Their clocks
 * drift, and are measured so badly that messages seem to arrive before they were sent.
 */
#include <err.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include <pmu/record.h>

#include "cost.h"
#include "report.h"

#define NR_RUNS	  5
#define NR_ROUNDS 500
#define ROUND_NS  10000
#define FEW	  100
#define MANY	  1000

#define LIST(...) ((const uint64_t[]){ __VA_ARGS__ })
#define FIELDS(...) \
	.fields = LIST(__VA_ARGS__), .nr_fields = sizeof(LIST(__VA_ARGS__)) / sizeof(uint64_t)
#define TEXT(text) .texts = (const char *const[]){ text }, .nr_texts = 1

static struct pmu_writer *writer;

static void check(int failure)
{
	if (failure)
		errx(1, "%s", pmu_record_error_message());
}

static void add(struct pmu_record record)
{
	check(pmu_writer_add(writer, &record));
}

static void add_call(uint64_t time_ns, enum pmu_message_role role, int peer, int round)
{
	add((struct pmu_record){
		PMU_RECORD_MPI_CALL, 1, time_ns,
		FIELDS([PMU_MPI_NAME] = 1 + role, [PMU_MPI_DURATION_NS] = 2000,
		       [PMU_MPI_CLASS] = PMU_MPI_POINT_TO_POINT, [PMU_MPI_SENT] = role ? 0 : 8,
		       [PMU_MPI_RECEIVED] = role ? 8 : 0) });
	add((struct pmu_record){ PMU_RECORD_MESSAGE, 1, time_ns,
				 FIELDS(role, 1, peer, round % 4, 8, 2 * round + role) });
}

static void add_definitions(int rank, int size)
{
	add((struct pmu_record){ PMU_RECORD_HOST, FIELDS([PMU_HOST_JOB] = 1) });
	add((struct pmu_record){ PMU_RECORD_RANK, FIELDS(rank, size, 1) });
	add((struct pmu_record){ PMU_RECORD_COMMUNICATOR, FIELDS(1), .values = LIST(0, size, 1),
				 .nr_values = PMU_RUN_SIZE });
	add((struct pmu_record){ PMU_RECORD_NAME, TEXT("MPI_Send") });
	add((struct pmu_record){ PMU_RECORD_NAME, TEXT("MPI_Recv") });
	add((struct pmu_record){ PMU_RECORD_TRACK, FIELDS(1 + rank, 1 + rank) });
}

/* In each round, every rank sends to the one at that round's distance. */
static void write_rank(int fd, int rank, int size)
{
	uint64_t time_ns = 0;

	check(pmu_writer_open(&writer, fd));
	add_definitions(rank, size);
	add((struct pmu_record){ PMU_RECORD_CLOCK, FIELDS(rank * 7919 % ROUND_NS, ROUND_NS) });
	for (int round = 0; round < NR_ROUNDS; round++, time_ns += ROUND_NS) {
		int distance = 1 + round * 37 % (size - 1);

		add_call(time_ns, PMU_MESSAGE_SEND, (rank + distance) % size, round);
		add_call(time_ns + 3000, PMU_MESSAGE_RECEIVE, (rank + size - distance) % size,
			 round);
	}
	add((struct pmu_record){ PMU_RECORD_CLOCK, 0, time_ns,
				 FIELDS(rank * 104729 % ROUND_NS, ROUND_NS) });
	check(pmu_writer_finish(writer));
	pmu_writer_close(writer);
}

static const char *file_of(int rank)
{
	static char name[32];

	snprintf(name, sizeof(name), "job.rank%d", rank);
	return name;
}

static double children_cpu_us(void)
{
	struct rusage usage;

	getrusage(RUSAGE_CHILDREN, &usage);
	return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e6 +
	       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static struct cost run_report(void)
{
	static const char *const argv[] = { "pfmon", "report", "--view=summary", "job", NULL };
	double before_us = children_cpu_us();
	struct cost cost = cost_of(argv);

	cost.us = children_cpu_us() - before_us;
	return cost;
}

static struct cost merge(int size)
{
	struct cost costs[NR_RUNS];

	for (int rank = 0; rank < size; rank++) {
		int fd = open(file_of(rank), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);

		if (fd < 0)
			err(1, "%s", file_of(rank));
		write_rank(fd, rank, size);
		close(fd);
	}
	for (int run = 0; run < NR_RUNS; run++)
		costs[run] = run_report();
	for (int rank = 0; rank < size; rank++)
		unlink(file_of(rank));
	return median(costs, NR_RUNS);
}

static double n_log_n(int size)
{
	return (double)size * NR_ROUNDS * log((double)size * NR_ROUNDS);
}

int main(void)
{
	char directory[] = "/tmp/bench_merge.XXXXXX";
	struct cost few, many;

	if (!mkdtemp(directory) || chdir(directory))
		err(1, "%s", directory);
	few = merge(FEW);
	many = merge(MANY);
	rmdir(directory);
	report("Merging 1,000 ranks against 100, CPU ms", many.us / 1e3, few.us / 1e3,
	       n_log_n(MANY) / n_log_n(FEW), true);
	report("The same: peak memory, MiB", many.kib / 1024, few.kib / 1024, 10, true);
	return 0;
}
