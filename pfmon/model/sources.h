/* SPDX-License-Identifier: MIT */
/* Source lines, from those of a recording's files that are here and have not changed. */
#ifndef PFMON_MODEL_SOURCES_H
#define PFMON_MODEL_SOURCES_H

#include "debuginfo/dwarf/lines.h"
#include "model/notes.h"
#include "model/objects.h"

/* Why a file has no lines goes into @notes. */
struct sources *sources_new(struct notes *notes);
void sources_free(struct sources *sources);

/* Its file is NULL if it is not known.  Equal files have the same address. */
struct source_line sources_find(struct sources *sources, const struct location *location);

/* The same, but code that was inlined from the system's headers has the line that called it. */
struct source_line sources_find_own(struct sources *sources, const struct location *location);

/* Where it is defined. */
struct source_line sources_find_function(struct sources *sources, const struct function *function);

#endif /* PFMON_MODEL_SOURCES_H */
