/* SPDX-License-Identifier: MIT */
/* The files of an MPI job, for which one name stands: NAME.rankN, and perhaps NAME itself. */
#ifndef PFMON_RECORD_JOB_JOB_FILES_H
#define PFMON_RECORD_JOB_JOB_FILES_H

#include <glib.h>
#include <stdint.h>

/*
 * Renames the files of any job but @job, so that NAME.old.N stands for them.  Ranks
 * may do so at the same time.  @kept is that name, or NULL if there were none.
 */
int job_files_keep_earlier(const char *name, uint64_t job, char **kept);

/* Gives back what was kept under the name @kept. */
void job_files_restore(const char *name, const char *kept);

/* The ranks of @job that have a file, as ascending ints.  Waits a while for their recorders. */
GArray *job_files_await(const char *name, uint64_t job);

#endif /* PFMON_RECORD_JOB_JOB_FILES_H */
