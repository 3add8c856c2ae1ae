// SPDX-License-Identifier: MIT
#include "model/communicator.h"
#include "model/pool.h"

int communicator_member(const struct communicator *communicator, guint nth)
{
	for (guint i = 0; i < communicator->nr_runs; i++) {
		const struct rank_run *run = &communicator->runs[i];

		if (nth < (guint)run->length)
			return run->first + (int)nth * run->stride;
		nth -= run->length;
	}
	return NO_RANK;
}

int communicator_place(const struct communicator *communicator, int world_rank)
{
	int before = 0;

	for (guint i = 0; world_rank >= 0 && i < communicator->nr_runs; i++) {
		const struct rank_run *run = &communicator->runs[i];
		int distance = world_rank - run->first, nth = distance / run->stride;

		if (nth * run->stride == distance && nth >= 0 && nth < run->length)
			return before + nth;
		before += run->length;
	}
	return NO_RANK;
}

static int64_t last_of(const struct rank_run *run)
{
	return run->first + (int64_t)(run->length - 1) * run->stride;
}

static bool parse_run(const uint64_t *values, guint room, struct rank_run *run)
{
	uint64_t first = values[PMU_RUN_FIRST], length = values[PMU_RUN_LENGTH];
	int64_t stride = length > 1 ? (int64_t)values[PMU_RUN_STRIDE] : 1;

	if (first >= MAX_RANKS || !length || length > room || !stride || stride <= -MAX_RANKS ||
	    stride >= MAX_RANKS)
		return false;
	*run = (struct rank_run){ (int)first, (int)length, (int)stride };
	return last_of(run) >= 0 && last_of(run) < MAX_RANKS;
}

struct communicator *communicator_define(struct pool *pool, uint64_t job,
					 const struct pmu_record *record)
{
	guint nr_runs = record->nr_values / PMU_RUN_SIZE;
	struct rank_run *runs = g_new(struct rank_run, nr_runs);
	struct communicator *kept, new = { .name = "",
					   .job = job,
					   .key = record->fields[PMU_COMMUNICATOR_KEY],
					   .lowest_member = MAX_RANKS };

	for (; new.nr_runs < nr_runs; new.nr_runs++) {
		struct rank_run *run = &runs[new.nr_runs];

		if (!parse_run(record->values + (size_t) new.nr_runs *PMU_RUN_SIZE,
			       MAX_RANKS - new.size, run))
			break;
		new.size += run->length;
		new.lowest_member = MIN(new.lowest_member, MIN(run->first, last_of(run)));
	}
	if (record->fields[PMU_COMMUNICATOR_NR_LOCAL] < new.size)
		new.nr_local = (guint)record->fields[PMU_COMMUNICATOR_NR_LOCAL];

	/* The first file to define it gives the order of an intercommunicator's sides. */
	kept = pool_intern(pool, POOL_COMMUNICATORS, &new);
	if (!kept->runs)
		kept->runs = pool_copy(pool, runs, kept->nr_runs * sizeof(*runs));
	g_free(runs);
	if (!*kept->name)
		kept->name = pool_text(pool, record->texts[0]);
	return kept;
}
