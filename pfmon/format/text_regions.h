/* SPDX-License-Identifier: MIT */
/* The line above a region's counts, and a mark's only line. */
#ifndef PFMON_FORMAT_TEXT_REGIONS_H
#define PFMON_FORMAT_TEXT_REGIONS_H

#include "format/format.h"

void text_print_region_heading(FILE *out, const struct result_region *region);
void text_print_mark(FILE *out, const struct result_region *mark);

#endif /* PFMON_FORMAT_TEXT_REGIONS_H */
