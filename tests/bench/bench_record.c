// SPDX-License-Identifier: MIT
/*
 * pfmon record and pfmon report on this machine, beside perf's, with sqlite3 as the
 * work.  All three are on PATH.  Both tools sample the same clock, at user level.
 */
#include <err.h>
#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <pmu/record.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cost.h"
#include "report.h"

#define NR_RUNS	       5
#define HALF_SECOND_US 5e5
#define MILLION	       1e6

/* In ns: both tools' usual 4 kHz, and the fastest that the kernel's clock can be sampled. */
#define USUAL_PERIOD "250000"
#define SHORT_PERIOD "10000"

#define ARGV(...) ((const char *const[]){ __VA_ARGS__, NULL })

struct query {
	char text[512];
};

/* Its time grows with @rows, and its memory does not. */
static struct query query_of(double rows)
{
	struct query query;

	snprintf(query.text, sizeof(query.text),
		 "create table t(k integer primary key, v text); create index i on t(v);"
		 "with recursive n(x) as (select 1 union all select x + 1 from n where x < %.0f) "
		 "replace into t select x * 7919 %% 5000, printf('%%x-%%s', x * x, hex(x)) from n",
		 rows);
	return query;
}

static struct cost run_alone(double rows)
{
	return cost_of(ARGV("sqlite3", ":memory:", query_of(rows).text));
}

static struct cost record(const char *tool, const char *period, const char *file, double rows)
{
	unlink(file);
	return cost_of(ARGV(tool, "record", "-e", "cpu-clock:u", "-c", period, "-o", file, "--",
			    "sqlite3", ":memory:", query_of(rows).text));
}

static double count_samples(const char *file)
{
	int fd = open(file, O_RDONLY | O_CLOEXEC);
	const struct pmu_record *each;
	struct pmu_reader *reader;
	double nr = 0;

	if (fd < 0 || pmu_reader_open(&reader, fd))
		errx(1, "cannot read %s", file);
	while (!pmu_reader_next(reader, &each) && each)
		nr += each->kind == PMU_RECORD_SAMPLE;
	pmu_reader_close(reader);
	close(fd);
	return nr;
}

static double count_perfs_samples(void)
{
	/* NOLINTNEXTLINE(cert-env33-c) */
	FILE *in = popen("perf report --stats | awk '/SAMPLE events/ { print $3; exit }'", "r");
	char line[64];

	if (!in || !fgets(line, sizeof(line), in))
		errx(1, "cannot count the samples in perf.data");
	pclose(in);
	return strtod(line, NULL);
}

static double kib_in(const char *file)
{
	struct stat status;

	if (stat(file, &status))
		err(1, "%s", file);
	return (double)status.st_size / 1024;
}

static double rows_for_half_a_second(void)
{
	const double trial = 50000;

	run_alone(trial);
	return trial * HALF_SECOND_US / run_alone(trial).us;
}

/* In turns, so that all meet the same conditions. */
static void measure_added_time(double rows)
{
	struct cost alone[NR_RUNS], ours[NR_RUNS], perfs[NR_RUNS];
	double base;

	for (int i = 0; i < NR_RUNS; i++) {
		alone[i] = run_alone(rows);
		ours[i] = record("pfmon", USUAL_PERIOD, "pfmon.data", rows);
		perfs[i] = record("perf", USUAL_PERIOD, "perf.data", rows);
	}
	base = median(alone, NR_RUNS).us;
	report("The program to record, alone, ms", base / 1000, NAN, NAN, false);
	report("Added by recording it, ms", (median(ours, NR_RUNS).us - base) / 1000,
	       (median(perfs, NR_RUNS).us - base) / 1000, 0.1, true);
}

static void measure_reports(void)
{
	struct cost ours[NR_RUNS], tenths[NR_RUNS], perfs[NR_RUNS], our, perf;

	for (int i = 0; i < NR_RUNS; i++) {
		ours[i] = cost_of(ARGV("pfmon", "report", "pfmon.data"));
		tenths[i] = cost_of(ARGV("pfmon", "report", "tenth.data"));
		perfs[i] = cost_of(ARGV("perf", "report", "--stdio"));
	}
	our = median(ours, NR_RUNS);
	perf = median(perfs, NR_RUNS);
	report("Reporting them, us", our.us, perf.us, 0.25, true);
	report("Reporting them, peak KiB", our.kib, perf.kib, 0.35, true);
	report("Reporting them, against a tenth: us", our.us, median(tenths, NR_RUNS).us, 11, true);
}

/* Sampling this often slows the work, so a trial finds how much of it makes a million. */
static void measure_million(double trial)
{
	struct cost whole, tenth;
	double rows;

	record("pfmon", SHORT_PERIOD, "tenth.data", trial);
	rows = trial * MILLION / count_samples("tenth.data");
	tenth = record("pfmon", SHORT_PERIOD, "tenth.data", rows / 10);
	whole = record("pfmon", SHORT_PERIOD, "pfmon.data", rows);
	record("perf", SHORT_PERIOD, "perf.data", rows);

	report("Samples of one long run", count_samples("pfmon.data"), count_perfs_samples(), NAN,
	       true);
	report("Their file, KiB", kib_in("pfmon.data"), kib_in("perf.data"), 0.25, true);
	report("Recording them, against a tenth: peak KiB", whole.kib, tenth.kib, 1.1, true);
	measure_reports();
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	return remove(path);
}

static char directory[] = "/tmp/bench_record.XXXXXX";

static void remove_directory(void)
{
	nftw(directory, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

int main(void)
{
	double rows;

	/* perf keeps copies of what it has sampled under $HOME. */
	if (!mkdtemp(directory) || atexit(remove_directory) || chdir(directory) ||
	    setenv("HOME", directory, 1))
		err(1, "%s", directory);
	setlinebuf(stdout);
	rows = rows_for_half_a_second();
	measure_added_time(rows);
	measure_million(rows / 2);
	return 0;
}
