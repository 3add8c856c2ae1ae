// SPDX-License-Identifier: MIT
/* Memory that is remote, busy or leaked. */
#include <inttypes.h>

#include "view/findings/inquiry.h"

#define LEAST_HOT_PERCENT  30
#define LEAST_SAMPLES	   100
#define LEAST_LEAKED_BYTES (64 << 10)

static char *spell_size(uint64_t bytes)
{
	g_autofree char *size = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
	g_auto(GStrv) words = g_strsplit(size, "\xc2\xa0", 0); /* a no-break space */

	return g_strjoinv(" ", words);
}

/* A block is named after the code that allocated it. */
static const char *introduce(struct cursor region)
{
	return cursor_text(region, "function") && g_str_equal(cursor_text(region, "kind"), "heap") ?
		       "Memory from " :
		       "";
}

/* The view of memory has judged already whether moving a region would pay. */
void find_remote_memory(struct inquiry *inquiry)
{
	for_each_row(row, inquiry_read(inquiry, &view_mem, NULL)) {
		const char *advice = cursor_text(row, "advice"), *name = cursor_text(row, "region");

		if (!advice)
			continue;
		inquiry_begin(inquiry,
			      &(struct finding){ .kind = "remote-memory",
						 .is_problem = true,
						 .percent = cursor_real(row, "remote_percent"),
						 .subject = "memory",
						 .name = name,
						 .where = row });
		inquiry_say(inquiry, "%s%s is on the wrong node", introduce(row), name);
		inquiry_say(inquiry, "%s", advice);
		return;
	}
}

void find_hot_memory(struct inquiry *inquiry)
{
	struct cursor row = inquiry_read(inquiry, &view_mem, NULL);
	uint64_t accesses = cursor_whole(row, "accesses");
	const char *name = cursor_text(row, "region");
	double percent = cursor_real(row, "percent");
	g_autofree char *size = spell_size(cursor_whole(row, "bytes"));

	if (percent < LEAST_HOT_PERCENT || accesses < LEAST_SAMPLES)
		return;
	inquiry_begin(inquiry, &(struct finding){ .kind = "hot-memory",
						  .percent = percent,
						  .subject = "memory",
						  .name = name,
						  .where = row });
	inquiry_say(inquiry, "%s%s takes %.0f%% of the accesses", introduce(row), name, percent);
	inquiry_say(inquiry, "It holds %s, and has %" PRIu64 " of %" PRIu64 " %s; %.0f%% are reads",
		    size, accesses, cursor_whole(row, "total_samples"), cursor_text(row, "unit"),
		    percent_of(cursor_whole(row, "reads"), accesses));
}

void find_leak(struct inquiry *inquiry)
{
	struct cursor worst = inquiry_read(inquiry, &view_heap, NULL);
	uint64_t bytes = cursor_whole(worst, "leaked_bytes");
	uint64_t blocks = cursor_whole(worst, "leaked_blocks");
	double percent = percent_of(bytes, cursor_sum(worst, "allocated_bytes"));
	const char *name = cursor_text(worst, "function");
	g_autofree char *size = spell_size(bytes);

	if (bytes < LEAST_LEAKED_BYTES)
		return;
	inquiry_begin(inquiry, &(struct finding){ .kind = "leak",
						  .percent = percent,
						  .subject = "function",
						  .name = name });
	inquiry_say(inquiry, "%s from %s is never freed", size, name);
	inquiry_say(inquiry, "%" PRIu64 " block%s, and %.0f%% of all the bytes allocated", blocks,
		    blocks == 1 ? "" : "s", percent);
}
