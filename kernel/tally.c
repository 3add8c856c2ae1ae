// SPDX-License-Identifier: GPL-2.0
/* Adds up tallies, and carries their values over to a new program. */
#include "tally.h"

void perfmon_tally_add(const struct perfmon_program *program, u64 *sum, const u64 *tally)
{
	size_t i, words = perfmon_tally_words(program);

	for (i = 0; i < words; i++)
		sum[i] += READ_ONCE(tally[i]);
}

void perfmon_tally_convert(const struct perfmon_program *program, u64 *tally,
			   const struct perfmon_program *old, u64 *old_tally)
{
	unsigned int type, i;

	for (type = 0; type < old->nr_types; type++) {
		struct perfmon_count *counts = perfmon_tally_counts(program, tally, type);
		struct perfmon_count *old_counts = perfmon_tally_counts(old, old_tally, type);

		for (i = 0; i < old->nr_counters; i++) {
			const struct perfmon_counter *counter = &old->counters[i];
			int index = perfmon_program_find(program, counter->set, counter->reg);

			counts[index].value = old_counts[i].value;
		}
	}
}
