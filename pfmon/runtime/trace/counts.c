// SPDX-License-Identifier: MIT
#include <sys/mman.h>

#include "runtime/trace/counts.h"
#include "runtime/trace/entry.h"

#define NR_TRIALS 31

static size_t size_for(size_t nr)
{
	return nr * (3 * sizeof(struct pmui_ring_count) + (1 + NR_TRIALS) * sizeof(uint64_t));
}

static bool read_paused(void *data)
{
	struct trace_counts *counts = data;

	runtime_read_counts(&runtime_self, counts->paused);
	return true;
}

static bool read_resumed(void *data)
{
	struct trace_counts *counts = data;

	runtime_read_counts(&runtime_self, counts->resumed);
	return true;
}

void trace_counts_pause(struct trace_counts *counts)
{
	trace_call_out(read_paused, counts);
	for (size_t i = 0; i < counts->nr; i++) {
		int64_t growth = counts->paused[i].raw - counts->resumed[i].raw - counts->shares[i];
		uint64_t raw = counts->program[i].raw;

		counts->program[i] = counts->paused[i];
		counts->program[i].raw = raw + (growth > 0 ? growth : 0);
	}
}

void trace_counts_resume(struct trace_counts *counts)
{
	trace_call_out(read_resumed, counts);
}

/* qsort() may allocate. */
static void insert_in_order(uint64_t *numbers, size_t nr, uint64_t number)
{
	for (; nr && numbers[nr - 1] > number; nr--)
		numbers[nr] = numbers[nr - 1];
	numbers[nr] = number;
}

/* The dummy's hook only pauses and resumes, so two in a row count nothing but the share. */
static void measure_shares(struct trace_counts *counts)
{
	uint64_t(*trials)[NR_TRIALS] = (void *)(counts->shares + counts->nr);

	for (size_t trial = 0; trial < NR_TRIALS; trial++) {
		trace_dummy();
		for (size_t i = 0; i < counts->nr; i++)
			counts->program[i].raw = 0;
		trace_dummy();
		for (size_t i = 0; i < counts->nr; i++)
			insert_in_order(trials[i], trial, counts->program[i].raw);
	}
	for (size_t i = 0; i < counts->nr; i++)
		counts->shares[i] = trials[i][NR_TRIALS / 2];
}

bool trace_counts_open(struct trace_counts *counts)
{
	size_t nr = runtime_self.log.nr_counts;
	struct pmui_ring_count *room;

	if (!nr)
		return true;
	room = mmap(NULL, size_for(nr), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (room == MAP_FAILED)
		return false;
	*counts = (struct trace_counts){ nr, room, room + nr, room + 2 * nr,
					 (uint64_t *)(room + 3 * nr) };
	measure_shares(counts);
	return true;
}

void trace_counts_close(struct trace_counts *counts)
{
	if (counts->nr)
		munmap(counts->program, size_for(counts->nr));
	counts->nr = 0;
}
