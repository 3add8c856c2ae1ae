/* SPDX-License-Identifier: MIT */
/* The source lines of a file that was recorded earlier, perhaps elsewhere. */
#ifndef PFMON_DEBUGINFO_DWARF_LINES_H
#define PFMON_DEBUGINFO_DWARF_LINES_H

#include <stdbool.h>

#include "debuginfo/elf/file_id.h"

struct source_line {
	const char *file; /* lasts until lines_close() */
	unsigned int number;
};

/* Whether it is in one of the system's headers, and so not the user's to change. */
bool source_line_is_systems(const struct source_line *line);

/*
 * NULL unless @path, or a debug file, is of the build @id and has lines.  @problem is
 * then the reason, to follow "PATH: ", for g_free().  It keeps no descriptor open.
 */
struct lines *lines_open(const char *path, const struct file_id *id, char **problem);
void lines_close(struct lines *lines);

/* @address is as nm prints it. */
bool lines_find(struct lines *lines, uint64_t address, struct source_line *line);

/*
 * The same, but code that was inlined from the system's headers has the line that called it.
 * @inlined is the function of that line, if it was inlined too; or else NULL.
 */
bool lines_find_own(struct lines *lines, uint64_t address, struct source_line *line,
		    const char **inlined);

/* Where the function whose code has @address is defined; failing that, as lines_find(). */
bool lines_find_definition(struct lines *lines, uint64_t address, struct source_line *line);

#endif /* PFMON_DEBUGINFO_DWARF_LINES_H */
