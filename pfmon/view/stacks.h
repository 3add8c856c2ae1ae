/* SPDX-License-Identifier: MIT */
/* The columns of view_stacks, of which one format is made. */
#ifndef PFMON_VIEW_STACKS_H
#define PFMON_VIEW_STACKS_H

#include "model/objects.h"

/* The output grows as the square of the depth. */
#define STACKS_MAX_FRAMES 1024

enum {
	STACKS_EVENT,
	STACKS_PERCENT,
	STACKS_SAMPLES,
	STACKS_STACK,
	NR_STACKS_COLUMNS
};

/* Sets @text to @frames, of which the innermost is the first, with semicolons between. */
void stacks_spell(GString *text, const struct function *const *frames, size_t nr, bool is_cut);

#endif /* PFMON_VIEW_STACKS_H */
