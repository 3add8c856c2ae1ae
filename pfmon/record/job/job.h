/* SPDX-License-Identifier: MIT */
/* Records an MPI job, from outside its launcher or as one of its ranks. */
#ifndef PFMON_RECORD_JOB_JOB_H
#define PFMON_RECORD_JOB_JOB_H

#include "record/config.h"

/*
 * Returns pfmon's exit status.  @options are the verb and the words that @config was made
 * from, for the ranks that the command launches.  They are NULL in such a rank.
 */
int job_record(const struct record_config *config, char *const *options);

#endif /* PFMON_RECORD_JOB_JOB_H */
