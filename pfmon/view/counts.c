// SPDX-License-Identifier: MIT
#include "tally/tally.h"
#include "view/counts.h"

void table_add_judged_columns(struct table *table, const struct event *event, bool is_exact)
{
	table_add_named_column(table, event->name, "", event->name, count_column_type(event));
	table_add_named_column(table, event->name, "_status", is_exact ? NULL : "Status",
			       COLUMN_TEXT);
	table_add_named_column(table, event->name, "_reason", NULL, COLUMN_TEXT);
}

void table_add_self_columns(struct table *table, const struct event *event)
{
	table_add_named_column(table, event->name, "_self", "Self", count_column_type(event));
	table_add_named_column(table, event->name, "_self_status", NULL, COLUMN_TEXT);
}

void table_put_judged_count(struct table *table, const struct event *event, struct pmu_count count)
{
	const char *status = pmu_status_name(count.status);
	const char *detail = tally_detail(count.reason) ?: event->detail;

	if (count.status == PMU_STATUS_UNAVAILABLE)
		table_put_null(table);
	else
		table_put_count(table, event, count.value);
	table_put_text(table, status);
	if (count.status != PMU_STATUS_EXACT && *detail)
		notes_add(&table->notes, "where %s is %s, %s", event->name, status, detail);
}
