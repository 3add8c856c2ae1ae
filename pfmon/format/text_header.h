/* SPDX-License-Identifier: MIT */
/* What --with-header prints: the machine and the run, each line after a '#'. */
#ifndef PFMON_FORMAT_TEXT_HEADER_H
#define PFMON_FORMAT_TEXT_HEADER_H

#include <stdio.h>

#include "count/result.h"

void text_header_print(FILE *out, const struct result *result);

#endif /* PFMON_FORMAT_TEXT_HEADER_H */
