/* SPDX-License-Identifier: MIT */
/*
 * The user's groups:
 *
 *	[solver]  # what -h says of it
 *	Solver::*, solve_*
 *	!*::size
 */
#ifndef PFMON_SELECT_GROUP_FILE_H
#define PFMON_SELECT_GROUP_FILE_H

#include "select/group.h"

/* These add to @groups, and report what is wrong.  @path is NULL for the usual file, if any. */
int group_file_load(GPtrArray *groups, const char *path);
int group_file_parse(GPtrArray *groups, const char *path, const char *text, size_t size);

#endif /* PFMON_SELECT_GROUP_FILE_H */
