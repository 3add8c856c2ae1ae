/* SPDX-License-Identifier: MIT */
/* What an event counted over some stretches of a thread's life, and how far to trust that. */
#ifndef PFMON_TALLY_TALLY_H
#define PFMON_TALLY_TALLY_H

#include <pmu/pmu.h>

/* Starts as all zeroes.  A reading is one too: that of the stretch since counting began. */
struct tally {
	uint64_t raw;
	uint64_t enabled_ns;
	uint64_t running_ns;
	uint32_t status; /* enum pmu_status */
	uint32_t reason; /* enum pmu_reason */
};

/* Adds the stretch between two readings. */
void tally_add_stretch(struct tally *tally, const struct tally *before, const struct tally *after);

void tally_add(struct tally *sum, const struct tally *tally);

/* Of two equally bad findings, the first stands. */
void tally_degrade(struct tally *tally, enum pmu_status status, enum pmu_reason reason);

/* Scales the sum, never a stretch: a short one may have had no turn at all. */
struct pmu_count tally_count(const struct tally *tally);

/* Why a count with this reason is not exact, if the event itself does not say. */
const char *tally_detail(enum pmu_reason reason);

#endif /* PFMON_TALLY_TALLY_H */
