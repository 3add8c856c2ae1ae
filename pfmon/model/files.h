/* SPDX-License-Identifier: MIT */
/* The files that a name stands for: NAME, and the NAME.rankN of the same MPI job. */
#ifndef PFMON_MODEL_FILES_H
#define PFMON_MODEL_FILES_H

#include "model/recording.h"

/* Adds them to @recording's parts.  Fails unless at least one can be read. */
int files_add(struct recording *recording, const char *name);

#endif /* PFMON_MODEL_FILES_H */
