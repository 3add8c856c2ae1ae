/* SPDX-License-Identifier: MIT */
/* Why a command could not be run. */
#ifndef PFMON_LAUNCH_DIAGNOSE_H
#define PFMON_LAUNCH_DIAGNOSE_H

/* Reports that execvp() of @name failed with errno @error, and returns the exit status for it. */
int diagnose_exec(const char *name, int error);

#endif /* PFMON_LAUNCH_DIAGNOSE_H */
