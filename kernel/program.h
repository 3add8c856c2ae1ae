/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PERFMON_PROGRAM_H
#define PERFMON_PROGRAM_H

#include "core.h"

struct perfmon_counter {
	u16 set;
	u8 reg;
	u8 rank;	 /* @reg, with the set's general registers renumbered from 0 */
	u8 kernel_types; /* the core types on which it counts at kernel level */
	u64 *config;	 /* by core type; PERFMON_NO_CONFIG where it does not count */
};

/* A context's PMCs.  It never changes: a write makes a new one. */
struct perfmon_program {
	unsigned int nr_types; /* the core types known when it was made */
	unsigned int nr_sets;  /* one more than the highest; some may be empty */
	unsigned int nr_counters;
	unsigned int stride;		   /* the words of a tally that each core type takes */
	bool multiplexed;		   /* several sets have counters */
	u64 needed;			   /* the ranks of all sets, as a mask */
	u16 *set_start;			   /* each set's first counter, and then @nr_counters */
	struct perfmon_counter counters[]; /* by set, then by register */
};

/* @old, which may be NULL, with @pmcs written to it; or an ERR_PTR(). */
struct perfmon_program *perfmon_program_create(const struct perfmon_program *old,
					       const struct perfmon_pmc *pmcs,
					       unsigned int nr_pmcs);
size_t perfmon_program_size(const struct perfmon_program *program);
void perfmon_program_free(struct perfmon_program *program);

/* Whether it has one set, whose counters count on every core type. */
bool perfmon_program_is_plain(const struct perfmon_program *program);

/* The index of a counter, or -ENOENT. */
int perfmon_program_find(const struct perfmon_program *program, unsigned int set, unsigned int reg);

/* The next set after @set that has counters, going round. */
unsigned int perfmon_program_next_set(const struct perfmon_program *program, unsigned int set);

/* The mask that a `core_types` field stands for, or -ERANGE. */
int perfmon_program_core_types(const struct perfmon_program *program, u32 core_types);

#endif
