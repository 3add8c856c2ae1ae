/* SPDX-License-Identifier: MIT */
/* What a recording says about the run as a whole. */
#ifndef PFMON_RECORD_FACTS_H
#define PFMON_RECORD_FACTS_H

#include "count/result.h"
#include "record/capture.h"

/* The host, its core types, the command and the events, whose ids it leaves in @capture. */
int facts_record_beginning(struct capture *capture, const struct pmu_machine *machine);

/* The totals, with a warning for each event that missed samples, and how the command ended. */
int facts_record_end(struct capture *capture, const struct result *result);

#endif /* PFMON_RECORD_FACTS_H */
