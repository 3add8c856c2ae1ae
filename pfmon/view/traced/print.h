/* SPDX-License-Identifier: MIT */
/* Prints each call as it is read, indented by its depth. */
#ifndef PFMON_VIEW_TRACED_PRINT_H
#define PFMON_VIEW_TRACED_PRINT_H

#include "view/view.h"

/* Reads @recording.  Its notes go among the calls, as comments. */
void trace_print(FILE *out, struct recording *recording, const struct view_options *options);

#endif /* PFMON_VIEW_TRACED_PRINT_H */
