/* SPDX-License-Identifier: MIT */
/* The columns of view_stacks, of which one format is made. */
#ifndef PFMON_VIEW_STACKS_H
#define PFMON_VIEW_STACKS_H

enum {
	STACKS_EVENT,
	STACKS_PERCENT,
	STACKS_SAMPLES,
	STACKS_STACK,
	NR_STACKS_COLUMNS
};

#endif /* PFMON_VIEW_STACKS_H */
