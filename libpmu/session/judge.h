/* SPDX-License-Identifier: MIT */
/* The one place where raw readings become a value, a status and a reason. */
#ifndef PMUI_SESSION_JUDGE_H
#define PMUI_SESSION_JUDGE_H

#include <stdbool.h>

#include <pmu/pmu.h>

#include "base/reading.h"

/* All that bears on one count. */
struct pmui_evidence {
	const struct pmui_reading *readings; /* those that it sums */
	size_t nr;
	size_t nr_slots;	 /* so many stand together, one for each core type */
	size_t stride;		 /* from one such run to the next */
	enum pmu_reason refusal; /* why the event was never opened, if so */
	bool kernel_denied;	 /* it should have counted in the kernel too */
	bool false_pmu;		 /* an event that must advance on its PMU has not */
};

static inline const struct pmui_reading *pmui_evidence_at(const struct pmui_evidence *evidence,
							  size_t index)
{
	return &evidence->readings[index / evidence->nr_slots * evidence->stride +
				   index % evidence->nr_slots];
}

void pmui_judge(const struct pmui_evidence *evidence, struct pmu_count *count);

/* Whether @evidence, of an event that must have advanced, show that its PMU is false. */
bool pmui_judge_is_stuck(const struct pmui_evidence *evidence);

/* Leaves in @reading what has happened since @baseline. */
void pmui_reading_subtract(struct pmui_reading *reading, const struct pmui_reading *baseline);

#endif
