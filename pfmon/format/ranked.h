/* SPDX-License-Identifier: MIT */
/* Results that share a stream with those of other MPI ranks. */
#ifndef PFMON_FORMAT_RANKED_H
#define PFMON_FORMAT_RANKED_H

#include "format/format.h"
#include "format/output.h"

/* Prints @result so that every line tells its rank, if @output is shared. */
int ranked_print(const struct output *output, const struct format *format,
		 const struct result *result, struct style style);

/* For a format's @put_rank: after a '#', and in the ways of perf stat -x and -j. */
void ranked_put_as_comment(FILE *out, const char *line, const struct style *style);
void ranked_put_as_field(FILE *out, const char *line, const struct style *style);

#endif /* PFMON_FORMAT_RANKED_H */
