/* SPDX-License-Identifier: MIT */
/* What has to be known of a rank before any listener hears of it.  Damage is for later. */
#ifndef PFMON_MODEL_SURVEY_H
#define PFMON_MODEL_SURVEY_H

#include "model/part.h"

/* Looks for a PMU_RECORD_RANK among the first @nr_records. */
void survey_rank(struct part *part, uint64_t nr_records);

/* The first pass, which finds its endpoints, its unfinished calls and its clock's offsets. */
void survey_messages(struct part *part);

#endif /* PFMON_MODEL_SURVEY_H */
