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

/* Adds to @groups, and reports what is wrong.  @path is NULL for the usual file, if any. */
int group_file_load(GPtrArray *groups, const char *path);

#endif /* PFMON_SELECT_GROUP_FILE_H */
