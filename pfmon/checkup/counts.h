/* SPDX-License-Identifier: MIT */
/* Counts work that is known in advance, and compares. */
#ifndef PFMON_CHECKUP_COUNTS_H
#define PFMON_CHECKUP_COUNTS_H

#include <pmu/pmu.h>

#include "checkup/findings.h"
#include "checkup/work.h"

/* Checks @work in the calling thread, and calls it @label in the report. */
void checkup_count(struct findings *findings, const struct pmu_options *options,
		   const struct known_work *work, const char *label);

/* Checks all known work on the back end of @options, if that is present. */
void checkup_counts(struct findings *findings, const struct pmu_options *options);

#endif /* PFMON_CHECKUP_COUNTS_H */
