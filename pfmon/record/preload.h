/* SPDX-License-Identifier: MIT */
/* Loads one of pfmon's runtimes into the command, and into whatever that runs. */
#ifndef PFMON_RECORD_PRELOAD_H
#define PFMON_RECORD_PRELOAD_H

#include <stdbool.h>

/*
 * Adds lib/pfmon/@name to the environment that the command inherits.  Gives -ENOENT,
 * unreported, if the build left it out.
 */
int preload_add(const char *name);

/* Whether it is one that pfmon has put into the program. */
bool preload_is_runtime(const char *path);

#endif /* PFMON_RECORD_PRELOAD_H */
