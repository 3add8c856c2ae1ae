/* SPDX-License-Identifier: MIT */
/* One line of a group: "name [unit] = formula  # description". */
#ifndef PMUI_METRIC_DEFINITION_H
#define PMUI_METRIC_DEFINITION_H

#include "metric/line.h"
#include "metric/metric.h"

/* @metric starts zeroed; release it whatever the result.  @comment may be NULL. */
int pmui_definition_parse(struct pmui_metric *metric, struct pmui_line *line, const char *comment,
			  const char *group);
void pmui_definition_release(struct pmui_metric *metric);

#endif
