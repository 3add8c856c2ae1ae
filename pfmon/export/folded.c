// SPDX-License-Identifier: MIT
/* A line for each stack, as flame graph tools read it. */
#include <inttypes.h>

#include "base/utf8.h"
#include "export/export.h"
#include "view/stacks.h"

/* Such tools add up all that they are given, so only one event's samples may be. */
static void print_folded(FILE *out, struct report *report)
{
	const struct table *table = report->table;

	for (guint row = 0; table->sections->len && row < report_section_end(report, 0); row++) {
		utf8_print_safely(out, table_cell(table, row, STACKS_STACK)->text);
		fprintf(out, " %" PRIu64 "\n", table_cell(table, row, STACKS_SAMPLES)->whole);
	}
	if (table->sections->len > 1)
		notes_add(&report->notes,
			  "these are the stacks of %s only; --event chooses another",
			  table_cell(table, 0, STACKS_EVENT)->text);
}

const struct exporter export_folded = {
	.name = "folded",
	.view = &view_stacks,
	.other_view = &view_paths,
	.omits_notes = true,
	.print = print_folded,
};
