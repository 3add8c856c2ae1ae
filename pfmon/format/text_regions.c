// SPDX-License-Identifier: MIT
#include <inttypes.h>

#include "base/clock.h"
#include "base/utf8.h"
#include "format/text_regions.h"

static void print_name(FILE *out, const char *kind, const struct result_region *region)
{
	fprintf(out, "# %s ", kind);
	utf8_print_safely(out, region->name);
	if (region->where.tid >= 0)
		fprintf(out, " (%d,%d)", region->where.pid, region->where.tid);
}

static void print_number_of(FILE *out, const char *lead, uint64_t nr, const char *noun)
{
	fprintf(out, "%s %" PRIu64 " %s%s", lead, nr, noun, nr == 1 ? "" : "s");
}

void text_print_region_heading(FILE *out, const struct result_region *region)
{
	print_name(out, "region", region);
	print_number_of(out, ":", region->calls, "call");
	if (region->nr_threads > 1)
		print_number_of(out, " on", region->nr_threads, "thread");
	if (region->calls)
		fprintf(out, ", %.6f s, self %.6f s", (double)region->total_ns / NSEC_PER_SEC,
			(double)region->self_ns / NSEC_PER_SEC);
	if (region->unfinished)
		print_number_of(out, "; left out:", region->unfinished, "unfinished call");
	if (region->stray_ends)
		print_number_of(out, ";", region->stray_ends, "unmatched end");
	if (region->overlaps) {
		print_number_of(out, ";", region->overlaps, "end");
		fputs(" with a region still open inside", out);
	}
	fputc('\n', out);
}

void text_print_mark(FILE *out, const struct result_region *mark)
{
	print_name(out, "mark", mark);
	print_number_of(out, ":", mark->marks, "time");
	fprintf(out, ", last value %" PRId64 "\n", mark->last_mark);
}
