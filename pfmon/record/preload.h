/* SPDX-License-Identifier: MIT */
/* Loads one of pfmon's runtimes into the command, and into whatever that runs. */
#ifndef PFMON_RECORD_PRELOAD_H
#define PFMON_RECORD_PRELOAD_H

/*
 * Adds lib/pfmon/@name to the environment that the command inherits.  Gives -ENOENT,
 * unreported, if the build left it out.
 */
int preload_add(const char *name);

#endif /* PFMON_RECORD_PRELOAD_H */
