/* SPDX-License-Identifier: MIT */
/* Prints the histogram of a run at its end, and perhaps at intervals before. */
#ifndef PFMON_VERB_MEM_PRINT_H
#define PFMON_VERB_MEM_PRINT_H

#include "export/export.h"
#include "format/output.h"
#include "model/recording.h"

struct mem_style {
	const struct exporter *exporter;
	struct view_options options;
	unsigned int top;
	uint64_t interval_ns; /* or 0 */
};

/* Reads @recording to its end. */
void mem_print(struct output *output, struct recording *recording, struct mem_style *style);

#endif /* PFMON_VERB_MEM_PRINT_H */
