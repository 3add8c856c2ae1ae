/* SPDX-License-Identifier: MIT */
/* What charts are drawn on.  All zeroes is a file or a pipe, which gets plain ASCII. */
#ifndef PFMON_VIEW_SCREEN_H
#define PFMON_VIEW_SCREEN_H

#include <stdbool.h>
#include <stdio.h>

#define SCREEN_NR_SHADES 8

struct screen {
	unsigned int columns;
	bool has_blocks; /* Unicode's */
};

struct screen screen_of(FILE *stream);

static inline unsigned int screen_width(const struct screen *screen)
{
	return screen->columns ?: 100;
}

/* @fraction of @width columns, for g_free().  It is above 0, and at most 1. */
char *screen_bar(const struct screen *screen, double fraction, size_t width);

/* One column, from a blank at 0 to the darkest at SCREEN_NR_SHADES. */
const char *screen_shade(const struct screen *screen, unsigned int level);

#endif /* PFMON_VIEW_SCREEN_H */
