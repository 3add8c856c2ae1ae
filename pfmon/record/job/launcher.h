/* SPDX-License-Identifier: MIT */
/* What the recorder has to know of each MPI launcher. */
#ifndef PFMON_RECORD_JOB_LAUNCHER_H
#define PFMON_RECORD_JOB_LAUNCHER_H

#include <stdbool.h>
#include <stdint.h>

/* In a rank: a number that the others of its job find too, with no message sent; or 0. */
uint64_t launcher_job(void);

/* In a rank: whether MPI_Comm_spawn() has started it. */
bool launcher_has_spawned(void);

/* Makes every rank that @command launches, on any machine, run pfmon with @options. */
int launcher_enlist_ranks(char *const *command, uint64_t job, char *const *options);

#endif /* PFMON_RECORD_JOB_LAUNCHER_H */
