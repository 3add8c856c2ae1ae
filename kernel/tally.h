/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_TALLY_H
#define PERFMON_TALLY_H

#include "program.h"

/*
 * A tally is what a program has counted: an array of words, so that tallies
 * add up word by word.  For each core type it has a struct perfmon_count per
 * counter, and then each set's running time.
 */
static inline size_t perfmon_tally_words(const struct perfmon_program *program)
{
	return (size_t)program->nr_types * program->stride;
}

static inline struct perfmon_count *perfmon_tally_counts(const struct perfmon_program *program,
							 u64 *tally, unsigned int type)
{
	return (struct perfmon_count *)&tally[(size_t)type * program->stride];
}

static inline u64 *perfmon_tally_times(const struct perfmon_program *program, u64 *tally,
				       unsigned int type)
{
	return (u64 *)&perfmon_tally_counts(program, tally, type)[program->nr_counters];
}

/* The sum of a word of the first core type and its fellows in the others. */
static inline u64 perfmon_tally_total(const struct perfmon_program *program, const u64 *word)
{
	unsigned int left = program->nr_types;
	u64 total = *word;

	while (unlikely(--left)) {
		word += program->stride;
		total += *word;
	}
	return total;
}

/* @tally may be growing on another CPU. */
void perfmon_tally_add(const struct perfmon_program *program, u64 *sum, const u64 *tally);

/* Gives the zeroed tally of @program the values of @old, which it was made from. */
void perfmon_tally_convert(const struct perfmon_program *program, u64 *tally,
			   const struct perfmon_program *old, u64 *old_tally);

#endif
