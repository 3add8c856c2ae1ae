/* SPDX-License-Identifier: MIT */
#ifndef PMUI_METRIC_FORMULA_H
#define PMUI_METRIC_FORMULA_H

#include "metric/line.h"
#include "metric/metric.h"

#define PMUI_MAX_NESTING 16

/* Fills in @metric's formula and inputs from the rest of @line.  Release it whatever the result. */
int pmui_formula_parse(struct pmui_metric *metric, struct pmui_line *line);
void pmui_formula_release(struct pmui_metric *metric);

#endif
