/* SPDX-License-Identifier: MIT */
/* A plan as text: "SET COUNTER EVENT" a line, and then the verdict after a '#'. */
#ifndef PFMON_FORMAT_TEXT_PLAN_H
#define PFMON_FORMAT_TEXT_PLAN_H

#include <stdio.h>

#include "count/plan.h"

void text_plan_print(FILE *out, const struct plan *plan);

/* With every line after a '#', for a stream that will also hold counts. */
void text_plan_print_as_comment(FILE *out, const struct plan *plan);

#endif /* PFMON_FORMAT_TEXT_PLAN_H */
