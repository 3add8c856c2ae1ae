/* SPDX-License-Identifier: MIT */
/* A call's arguments or its result, which come as records of their own before it. */
#ifndef PFMON_VIEW_TRACED_VALUES_H
#define PFMON_VIEW_TRACED_VALUES_H

#include "view/traced/frames.h"

/* A listener's own stack may begin with this. */
struct valued_stack {
	struct call_stack stack;
	GString *values; /* NULL if none are waiting */
};

/* Takes a PMU_RECORD_ARGUMENT. */
void values_add(struct valued_stack *stack, const struct pmu_record *record, bool with_address);

/* Those that were waiting, with commas between, or NULL.  For g_free(). */
char *values_take(struct valued_stack *stack);

/* A frame_listener's clear(). */
void values_clear(void *stack);

#endif /* PFMON_VIEW_TRACED_VALUES_H */
