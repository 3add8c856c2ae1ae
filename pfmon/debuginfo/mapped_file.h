/* SPDX-License-Identifier: MIT */
/* Finds the very file that a process has mapped, though its path may now mean another. */
#ifndef PFMON_DEBUGINFO_MAPPED_FILE_H
#define PFMON_DEBUGINFO_MAPPED_FILE_H

#include <sys/stat.h>

#include "debuginfo/catalog.h"

/* Its path when it was mapped, for g_free(). */
char *mapped_file_path(const struct mapped_code *code);

/* Gives a descriptor or -errno: -ESTALE if only a later file is left. */
int mapped_file_open(const struct mapped_code *code, struct stat *status);

#endif /* PFMON_DEBUGINFO_MAPPED_FILE_H */
