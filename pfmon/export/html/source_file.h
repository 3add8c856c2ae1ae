/* SPDX-License-Identifier: MIT */
/* Finds and reads a source file that a program's DWARF names. */
#ifndef PFMON_EXPORT_HTML_SOURCE_FILE_H
#define PFMON_EXPORT_HTML_SOURCE_FILE_H

#include <stdint.h>

#include <glib.h>

/*
 * The text for g_free(), with plain line ends; or NULL.  @problem is then why, and may
 * otherwise be a warning or NULL.  @dirs may be NULL, and @built_ns 0 if it is unknown.
 */
char *source_file_read(const char *path, const GPtrArray *dirs, uint64_t built_ns,
		       const char **problem);

#endif /* PFMON_EXPORT_HTML_SOURCE_FILE_H */
