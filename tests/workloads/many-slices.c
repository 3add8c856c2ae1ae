// SPDX-License-Identifier: MIT
/*
 * many-slices N [counted] >FILE: writes a recording of N regions in 16 threads, in steps of
 * ten that nest three deep.  Names, gaps and durations are random, so they compress badly.
 * With "counted", each also has an exact count of its own.
 */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <pmu/record.h>

#define NR_THREADS	16
#define NR_NAMES	32
#define NR_PHASES	3
#define NR_KERNELS	2
#define SLICES_PER_STEP (1 + NR_PHASES * (1 + NR_KERNELS))
#define PID		100

static struct pmu_writer *writer;
static uint64_t track, time_ns, count;
static bool is_counted;

static void check(int failure)
{
	if (failure)
		errx(1, "%s", pmu_record_error_message());
}

static uint64_t random_below(uint64_t limit)
{
	static uint64_t state;

	state = state * 6364136223846793005 + 1442695040888963407;
	return (state >> 33) % limit;
}

static void define(enum pmu_record_kind kind, const char *text)
{
	struct pmu_record record = { kind, .texts = &text, .nr_texts = 1 };

	check(pmu_writer_add(writer, &record));
}

static void define_track(uint64_t tid)
{
	static const uint64_t event = 1;
	uint64_t fields[] = { PID, tid };
	struct pmu_record record = { PMU_RECORD_TRACK, .fields = fields, .nr_fields = 2,
				     .values = &event, .nr_values = is_counted };

	check(pmu_writer_add(writer, &record));
}

static void add_point(enum pmu_record_kind kind, uint64_t name, uint64_t longest_ns)
{
	uint64_t reading[PMU_READING_SIZE] = { 0 };
	uint64_t delay_ns = 50 + random_below(longest_ns);
	struct pmu_record record = { kind,
				     track,
				     time_ns += delay_ns,
				     .fields = &name,
				     .nr_fields = 1,
				     .values = reading,
				     .nr_values = is_counted ? PMU_READING_SIZE : 0 };

	reading[PMU_READING_RAW] = count += delay_ns + random_below(delay_ns);
	reading[PMU_READING_ENABLED_NS] = reading[PMU_READING_RUNNING_NS] = time_ns;
	check(pmu_writer_add(writer, &record));
}

static void add_phase(uint64_t name)
{
	add_point(PMU_RECORD_BEGIN, name, 500);
	for (int i = 0; i < NR_KERNELS; i++) {
		uint64_t kernel = 2 + NR_PHASES + random_below(NR_NAMES - 1 - NR_PHASES);

		add_point(PMU_RECORD_BEGIN, kernel, 500);
		add_point(PMU_RECORD_END, kernel, 50000);
	}
	add_point(PMU_RECORD_END, name, 500);
}

static void add_thread(long nr_steps)
{
	define_track(PID + track++);
	time_ns = count = 0;
	while (nr_steps--) {
		add_point(PMU_RECORD_BEGIN, 1, 5000);
		for (int phase = 0; phase < NR_PHASES; phase++)
			add_phase(2 + phase);
		add_point(PMU_RECORD_END, 1, 500);
	}
}

int main(int argc, char **argv)
{
	char name[sizeof("region 00")];
	long nr_steps;

	if (argc < 2)
		errx(2, "usage: many-slices N [counted] >FILE");
	nr_steps = strtol(argv[1], NULL, 0) / SLICES_PER_STEP;
	is_counted = argc > 2;
	check(pmu_writer_open(&writer, STDOUT_FILENO));
	define(PMU_RECORD_HOST, "");
	define(PMU_RECORD_EVENT, "instructions");
	for (int i = 1; i <= NR_NAMES; i++) {
		snprintf(name, sizeof(name), "region %d", i);
		define(PMU_RECORD_NAME, name);
	}
	for (int i = 0; i < NR_THREADS; i++)
		add_thread((nr_steps + i) / NR_THREADS);
	check(pmu_writer_finish(writer));
	pmu_writer_close(writer);
	return 0;
}
