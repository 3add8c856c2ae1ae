/* SPDX-License-Identifier: MIT */
/* Numbers and event names in a formula.  Each call moves @line past what it reads. */
#ifndef PMUI_METRIC_OPERAND_H
#define PMUI_METRIC_OPERAND_H

#include "metric/line.h"

int pmui_operand_read_number(struct pmui_line *line, double *number);

/* The name is the @len characters at *@name. */
int pmui_operand_read_event(struct pmui_line *line, const char **name, size_t *len);

#endif
