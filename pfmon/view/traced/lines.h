/* SPDX-License-Identifier: MIT */
/* The lines of a trace: whose each is, how deep, and safe for a terminal. */
#ifndef PFMON_VIEW_TRACED_LINES_H
#define PFMON_VIEW_TRACED_LINES_H

#include <stdio.h>

#include "model/recording.h"

/* Each write to @out is of whole lines.  Another thread may flush it at any time. */
struct lines *lines_new(FILE *out, const struct recording *recording);
void lines_free(struct lines *lines);

/* Gives the line so far, to be added to until lines_end(). */
GString *lines_begin(struct lines *lines, const struct thread *thread, guint depth);
void lines_end(struct lines *lines);

/* A line that begins with '#'. */
void lines_comment(struct lines *lines, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif /* PFMON_VIEW_TRACED_LINES_H */
